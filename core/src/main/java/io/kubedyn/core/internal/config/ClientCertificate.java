package io.kubedyn.core.internal.config;

import io.kubedyn.core.ConfigException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.util.List;
import javax.annotation.Nullable;
import javax.net.ssl.KeyManager;
import javax.net.ssl.X509ExtendedKeyManager;

/** A certificate, those that vouch for it, and its key. */
record ClientCertificate(List<X509Certificate> chain, PrivateKey key) {

  /** The pair in these PEM texts, or null if both are empty. */
  @Nullable
  static ClientCertificate parse(String certificatePem, String keyPem, String place) {
    if (certificatePem.isEmpty() && keyPem.isEmpty()) {
      return null;
    }
    if (certificatePem.isEmpty() || keyPem.isEmpty()) {
      throw new ConfigException(
          place + ": a client certificate and its key go together, but only one is given");
    }
    List<X509Certificate> chain =
        Pem.certificates(certificatePem, place + ": the client certificate");
    PublicKey partner = chain.get(0).getPublicKey();
    PrivateKey key = Pem.key(keyPem, partner, place + ": the client key");
    if (!arePair(key, partner)) {
      throw new ConfigException(place + ": the client key does not belong to the certificate");
    }
    return new ClientCertificate(chain, key);
  }

  private static boolean arePair(PrivateKey key, PublicKey partner) {
    if (key instanceof RSAKey one && partner instanceof RSAKey other) {
      return one.getModulus().equals(other.getModulus());
    }
    try {
      String algorithm = key.getAlgorithm();
      Signature probe =
          Signature.getInstance(algorithm.equals("EC") ? "SHA256withECDSA" : algorithm);
      probe.initSign(key);
      probe.update((byte) 0);
      byte[] signature = probe.sign();
      probe.initVerify(partner);
      probe.update((byte) 0);
      return probe.verify(signature);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  /** Presents the certificate whichever issuers the server lists, as kubectl does. */
  KeyManager keyManager() {
    return new X509ExtendedKeyManager() {
      private static final String ALIAS = "client";

      @Override
      @Nullable
      public String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
        return List.of(types).contains(key.getAlgorithm()) ? ALIAS : null;
      }

      @Override
      public String[] getClientAliases(String type, Principal[] issuers) {
        return new String[] {ALIAS};
      }

      @Override
      public X509Certificate[] getCertificateChain(String alias) {
        return chain.toArray(X509Certificate[]::new);
      }

      @Override
      public PrivateKey getPrivateKey(String alias) {
        return key;
      }

      @Override
      @Nullable
      public String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
        return null;
      }

      @Override
      public String[] getServerAliases(String type, Principal[] issuers) {
        return new String[0];
      }
    };
  }

  @Override
  public String toString() {
    return "ClientCertificate";
  }
}
