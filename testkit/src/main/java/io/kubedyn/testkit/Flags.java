package io.kubedyn.testkit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The command-line flags of the servers. */
final class Flags {
  /**
   * A request is logged on arrival, before it is served. So the log is complete when a client has
   * its answer, and shows watches that are still open.
   */
  static final String AUDIT_POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [ResponseStarted, ResponseComplete, Panic]
      rules:
      - {level: None, users: ["system:apiserver"]}
      - {level: None, userGroups: ["%s"]}
      - {level: Metadata}
      """
          .formatted(Credentials.KIT_GROUP);

  private Flags() {}

  static List<String> etcd(Ports ports, Credentials credentials, Path data) {
    String client = Ports.url("https", ports.etcdClient());
    String peer = Ports.url("https", ports.etcdPeer());
    return List.of(
        "--data-dir=" + data,
        "--listen-client-urls=" + client,
        "--advertise-client-urls=" + client,
        "--listen-peer-urls=" + peer,
        "--initial-advertise-peer-urls=" + peer,
        "--initial-cluster=default=" + peer,
        "--client-cert-auth",
        "--trusted-ca-file=" + credentials.internalCaCertificate,
        "--cert-file=" + credentials.internalCertificate,
        "--key-file=" + credentials.internalKey,
        "--peer-client-cert-auth",
        "--peer-trusted-ca-file=" + credentials.internalCaCertificate,
        "--peer-cert-file=" + credentials.internalCertificate,
        "--peer-key-file=" + credentials.internalKey,
        "--unsafe-no-fsync",
        // A lone member waits out part of an election timeout before it elects itself.
        "--heartbeat-interval=20",
        "--election-timeout=200");
  }

  static List<String> apiServer(
      Ports ports, Credentials credentials, Path auditPolicy, Path auditLog) {
    return List.of(
        "--etcd-servers=" + Ports.url("https", ports.etcdClient()),
        "--etcd-cafile=" + credentials.internalCaCertificate,
        "--etcd-certfile=" + credentials.internalCertificate,
        "--etcd-keyfile=" + credentials.internalKey,
        "--kubelet-certificate-authority=" + credentials.internalCaCertificate,
        "--kubelet-client-certificate=" + credentials.internalCertificate,
        "--kubelet-client-key=" + credentials.internalKey,
        // A node's host name would be looked up.
        "--kubelet-preferred-address-types=InternalIP",
        "--bind-address=" + Ports.HOST,
        "--advertise-address=" + Ports.HOST,
        "--secure-port=" + ports.apiServer(),
        // Endpoints may not hold a loopback address.
        "--endpoint-reconciler-type=none",
        // Webhooks and aggregated APIs are called at their Service's IP, which stays on this
        // machine.
        "--service-cluster-ip-range=127.96.0.0/16",
        "--enable-aggregator-routing=false",
        "--tls-cert-file=" + credentials.serverCertificate,
        "--tls-private-key-file=" + credentials.serverKey,
        "--client-ca-file=" + credentials.caCertificate,
        "--token-auth-file=" + credentials.tokens,
        "--authorization-mode=RBAC",
        "--allow-privileged",
        "--service-account-issuer=" + ports.server(),
        "--service-account-key-file=" + credentials.serverCertificate,
        "--service-account-signing-key-file=" + credentials.serverKey,
        "--audit-policy-file=" + auditPolicy,
        "--audit-log-path=" + auditLog,
        "--audit-log-mode=blocking",
        // In megabytes. Readers keep an offset into the file, so it must never be rotated.
        "--audit-log-maxsize=1000000");
  }

  /**
   * Go sends calls to other hosts than loopback through the proxy. Naming the server's own port,
   * which is no proxy, makes a webhook with a foreign URL fail without a packet leaving.
   */
  static Map<String, String> deadEndProxy(Ports ports) {
    String deadEnd = Ports.url("http", ports.apiServer());
    return Map.of("HTTPS_PROXY", deadEnd, "HTTP_PROXY", deadEnd, "NO_PROXY", ".svc");
  }

  static List<String> controllerManager(Credentials credentials, Path folder) {
    return List.of(
        "--kubeconfig=" + credentials.managerKubeconfig,
        "--secure-port=0",
        "--leader-elect=false",
        "--service-account-private-key-file=" + credentials.serverKey,
        "--root-ca-file=" + credentials.caCertificate,
        // The default is a system folder, which it would create.
        "--flex-volume-plugin-dir=" + folder.resolve("volume-plugins"),
        "--kube-api-qps=500",
        "--kube-api-burst=1000");
  }

  static List<String> scheduler(Credentials credentials, String version) {
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--kubeconfig=" + credentials.managerKubeconfig,
                "--secure-port=0",
                "--leader-elect=false",
                "--kube-api-qps=500",
                "--kube-api-burst=1000"));
    // These versions retry a pod as soon as its claim is bound. On a busy machine the scheduler's
    // cache may not show that yet, and the next try is five minutes later.
    if (version.matches("1\\.3[34]\\..*")) {
      flags.add("--feature-gates=SchedulerPopFromBackoffQ=false");
    }
    return flags;
  }
}
