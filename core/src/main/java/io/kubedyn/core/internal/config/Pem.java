package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubedyn.core.ConfigException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Certificates and keys in PEM, on the JDK alone. The official client's reader would load
 * BouncyCastle and register it for the whole JVM.
 */
final class Pem {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

  private Pem() {}

  /** All the certificates in the text, of which there must be one. */
  static List<X509Certificate> certificates(String pem, String what) {
    List<X509Certificate> certificates = new ArrayList<>();
    for (Matcher block = BLOCK.matcher(pem); block.find(); ) {
      if (block.group(1).equals("CERTIFICATE")) {
        try {
          InputStream der = new ByteArrayInputStream(decode(block));
          certificates.add(
              (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(der));
        } catch (CertificateException | IllegalArgumentException e) {
          throw new ConfigException(what + " holds a malformed certificate: " + e.getMessage(), e);
        }
      }
    }
    if (certificates.isEmpty()) {
      throw new ConfigException(what + " holds no certificate in PEM");
    }
    return List.copyOf(certificates);
  }

  /** The first key in the text, in PKCS #8, PKCS #1 or SEC 1, of the same sort as its partner. */
  static PrivateKey key(String pem, PublicKey partner, String what) {
    for (Matcher block = BLOCK.matcher(pem); block.find(); ) {
      String label = block.group(1);
      if (!label.endsWith("PRIVATE KEY")) {
        continue;
      }
      if (label.startsWith("ENCRYPTED") || block.group(2).contains("ENCRYPTED")) {
        throw new ConfigException(what + " is encrypted; decrypt it, as kubectl needs too");
      }
      try {
        byte[] pkcs8 = label.equals("PRIVATE KEY") ? decode(block) : wrap(decode(block), partner);
        return KeyFactory.getInstance(partner.getAlgorithm())
            .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
      } catch (GeneralSecurityException | IllegalArgumentException e) {
        throw new ConfigException(
            "%s is malformed, or not the %s key that the certificate needs"
                .formatted(what, partner.getAlgorithm()));
      }
    }
    throw new ConfigException(what + " holds no private key in PEM");
  }

  /** The certificates as a kubeconfig holds them: PEM in base64. */
  static String data(List<X509Certificate> certificates) {
    StringBuilder pem = new StringBuilder();
    for (X509Certificate certificate : certificates) {
      try {
        pem.append(block("CERTIFICATE", certificate.getEncoded()));
      } catch (CertificateException e) {
        throw new ConfigException("A certificate cannot be exported: " + e.getMessage(), e);
      }
    }
    return Base64.getEncoder().encodeToString(pem.toString().getBytes(UTF_8));
  }

  /** The key as a kubeconfig holds it: PEM in base64. */
  static String data(PrivateKey key) {
    if (!"PKCS#8".equals(key.getFormat())) {
      throw new ConfigException(
          "The client key cannot be exported: its store does not give it out");
    }
    return Base64.getEncoder()
        .encodeToString(block("PRIVATE KEY", key.getEncoded()).getBytes(UTF_8));
  }

  private static String block(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }

  private static byte[] decode(Matcher block) {
    return Base64.getMimeDecoder().decode(block.group(2));
  }

  /** PKCS #8 is the bare key behind an algorithm identifier, which the public key starts with. */
  private static byte[] wrap(byte[] bareKey, PublicKey partner) {
    byte[] info = partner.getEncoded();
    int start = info[1] < 0 ? 2 + (info[1] & 0x7F) : 2;
    byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + (info[start + 1] & 0x7F));
    return der(SEQUENCE, VERSION_ZERO, algorithm, der(OCTET_STRING, bareKey));
  }

  private static byte[] der(int tag, byte[]... parts) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    Arrays.stream(parts).forEach(content::writeBytes);
    int size = content.size();
    ByteBuffer value = ByteBuffer.allocate(size + 4).put((byte) tag);
    if (size > 0xFF) {
      value.put((byte) 0x82).putShort((short) size);
    } else if (size > 0x7F) {
      value.put((byte) 0x81).put((byte) size);
    } else {
      value.put((byte) size);
    }
    value.put(content.toByteArray());
    return Arrays.copyOf(value.array(), value.position());
  }
}
