package io.kubedyn.benchmarks.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A measured process. It runs the jobs on its standard input with one kind of client, and answers
 * each with a line: the count of objects, the nanoseconds taken, and the instant that it ended.
 */
public final class Worker {
  private Worker() {}

  public static void main(String[] args) {
    Map<Path, Client> clients = new HashMap<>();
    try (BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      for (String line = jobs.readLine(); line != null; line = jobs.readLine()) {
        Job job = Job.parse(line);
        if (args[0].equals("JOSDK")) {
          JosdkOperator.start(job.kubeconfig(), job.subject());
          System.out.println("0 0 0");
          continue;
        }
        if (!clients.containsKey(job.kubeconfig())) {
          clients.put(job.kubeconfig(), connect(args[0], job.kubeconfig()));
        }
        long start = System.nanoTime();
        long count = job.runOn(requireNonNull(clients.get(job.kubeconfig())));
        long taken = System.nanoTime() - start;
        String ended = Long.toString(ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));
        System.out.println(String.join(" ", Long.toString(count), Long.toString(taken), ended));
      }
    } catch (Exception | OutOfMemoryError e) {
      System.err.println(
          Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause).toList());
      System.exit(1);
    }
    // The peers' threads would keep the JVM alive, and no client is charged for winding down.
    System.exit(0);
  }

  private static Client connect(String client, Path kubeconfig) throws Exception {
    return switch (client) {
      case "KUBEDYN" -> new KubedynClient(kubeconfig);
      case "FABRIC8" -> new Fabric8Client(kubeconfig);
      case "OFFICIAL" -> new OfficialClient(kubeconfig);
      case "FLOOR" -> new BareClient(kubeconfig);
      default -> throw new IllegalArgumentException("no such client: " + client);
    };
  }
}
