package io.kubedyn.benchmarks.clients;

import java.nio.file.Path;

/** One call of a client, as the harness hands it to a {@link Worker} in one line. */
public record Job(Verb verb, Path kubeconfig, String subject, String argument) {
  /** The methods of a client, whose parameters are the subject and the argument. */
  public enum Verb {
    APPLY,
    GET,
    AWAIT,
    SWEEP,
    STREAM,
    OPERATE,
    WRITE,
    APPLY_SET,
    DEPLOY,
    ROLLBACK,
    UNINSTALL
  }

  public String toLine() {
    return String.join("\t", verb.name(), kubeconfig.toString(), subject, argument);
  }

  static Job parse(String line) {
    String[] parts = line.split("\t", -1);
    return new Job(Verb.valueOf(parts[0]), Path.of(parts[1]), parts[2], parts[3]);
  }

  long runOn(Client client) throws Exception {
    return switch (verb) {
      case APPLY -> client.apply(subject, Path.of(argument));
      case GET -> client.get(subject, argument);
      case AWAIT -> client.await(subject, argument);
      case SWEEP -> client.sweep(subject, Path.of(argument));
      case STREAM -> client.stream(subject);
      case APPLY_SET, DEPLOY, ROLLBACK, UNINSTALL ->
          ((KubedynClient) client).deploy(verb, subject, Path.of(argument));
      case OPERATE -> ((KubedynClient) client).operate(subject);
      case WRITE -> ((BareClient) client).write(Path.of(argument));
    };
  }
}
