package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.core.KubeObject;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What the scenarios share: who runs, how often, on how many objects, and the results so far. */
record Series(
    Set<Contender> contenders,
    List<Network> networks,
    int runs,
    int objects,
    List<String> jvmFlags,
    Results results) {

  /** Those that can apply, get and list. */
  List<Contender> clients() {
    return among(
        Contender.KUBEDYN,
        Contender.KUBECTL,
        Contender.FABRIC8,
        Contender.OFFICIAL,
        Contender.FLOOR);
  }

  /** Those that take part in a run. The slower peers sit out the repeats. */
  List<Contender> inRun(int run) {
    return clients().stream()
        .filter(
            contender -> run == 0 || contender == Contender.KUBEDYN || contender == Contender.FLOOR)
        .toList();
  }

  /** Those of the given contenders that are to run. */
  List<Contender> among(Contender... candidates) {
    return Stream.of(candidates).filter(contenders::contains).toList();
  }

  /** Times a whole process, which must deal with so many objects. */
  Sample cold(Lab lab, Contender contender, Job job, long objects)
      throws IOException, InterruptedException {
    return contender == Contender.KUBECTL
        ? Kubectl.run(lab, job, objects)
        : Jvm.cold(lab, contender, jvmFlags, job, objects);
  }

  /**
   * Fills the system's file cache and kubectl's discovery cache, which the first run would pay for.
   */
  void prime(Lab lab, Network network) throws IOException, InterruptedException {
    lab.kube.resource(KubeObject.of("v1", "ConfigMap", "primer")).apply();
    for (Contender contender : clients()) {
      var unused =
          cold(
              lab,
              contender,
              new Job(Job.Verb.GET, lab.kubeconfig(network), "default", "primer"),
              1);
    }
  }

  Series withHeap(int megabytes) {
    List<String> flags =
        Stream.concat(jvmFlags.stream(), Stream.of("-Xmx" + megabytes + "m")).toList();
    return new Series(contenders, networks, runs, objects, flags, results);
  }
}
