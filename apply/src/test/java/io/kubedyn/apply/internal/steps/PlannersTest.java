package io.kubedyn.apply.internal.steps;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.Input;
import io.kubedyn.apply.internal.input.Member;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.order.Dependencies;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          deploy/web; cm/a; webhook/w; ns/shop; cm/b | apply shop > apply a, apply b > apply web > apply w
          cm/late wave=1; deploy/db; cm/early wave=-1 | apply early > await early > apply db > await db > apply late
          deploy/web needs=deploy/db; deploy/db; cm/a | apply a > apply db > await db > apply web
          cm/c needs=cm/b; cm/b needs=cm/a; cm/a | apply a > await a > apply b > await b > apply c
          webhook/w; deploy/web needs=deploy/db; deploy/db | apply db > await db > apply web > apply w
          webhook/w; cm/a needs=webhook/w | apply w > await w > apply a
          job/s argo=Sync wave=1; cm/a; cm/z wave=2 | apply a > await a > sync s > apply z
          job/s argo=Sync policy=HookSucceeded; cm/a; cm/z wave=2 | apply a > sync s > await a > apply z > delete hook s
          job/p argo=PostSync; job/a argo=PreSync; job/b argo=PreSync; cm/m | pre-sync a, pre-sync b > apply m > await m > post-sync p
          job/b helm=pre-install; job/a helm=pre-install weight=1; cm/m | pre-install b > pre-install a > apply m
          sa/a helm=pre-install policy=hook-succeeded; job/b helm=pre-install policy=hook-succeeded; cm/m | pre-install a > pre-install b > delete hook b > delete hook a > apply m
          sa/a argo=PreSync policy=HookSucceeded; job/p argo=PostSync; cm/m | pre-sync a > apply m > await m > post-sync p > delete hook a
          job/a argo=PreSync; job/b helm=pre-install; job/c helm=pre-install; cm/m | pre-sync a > pre-install b > pre-install c > apply m
          job/t helm=test; job/d helm=pre-delete; cm/m | apply m
          """)
  void ordersAnInstall(String input, String batches) {
    assertThat(
            Bundles.batches(
                InstallPlanner.plan(Bundles.input(input), Transition.INSTALL, List.of(), false)))
        .isEqualTo(batches);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INSTALL | pre-install i > apply m > await m > post-install both
          UPGRADE | pre-upgrade u > apply m > await m > post-upgrade both
          ROLLBACK | apply m > await m
          """)
  void runsTheHooksOfTheEventAroundTheWait(Transition transition, String batches) {
    Input input =
        Bundles.input(
            "job/i helm=pre-install; job/u helm=pre-upgrade; job/both helm=post-install,post-upgrade; cm/m");

    assertThat(Bundles.batches(InstallPlanner.plan(input, transition, List.of(), true)))
        .isEqualTo(batches);
  }

  @Test
  void onlyAMissingNamespaceComesBeforeTheHooks() {
    Input input = Bundles.input("job/h helm=pre-install; ns/shop; ns/old; cm/m");
    List<Member> foundations = InstallPlanner.foundations(input, Transition.INSTALL);

    assertThat(foundations).map(member -> member.ref().name()).containsExactly("shop", "old");
    assertThat(
            Bundles.batches(
                InstallPlanner.plan(input, Transition.INSTALL, foundations.subList(0, 1), false)))
        .isEqualTo("apply shop > pre-install h > apply old > apply m");
    assertThat(InstallPlanner.foundations(input, Transition.UPGRADE)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cm/a; deploy/web wave=1; cm/b needs=cm/a | delete web, then b, then a
          job/pre helm=pre-delete; job/post helm=post-delete; job/i helm=pre-install; cm/m | pre-delete pre > delete m > post-delete post > delete
          job/post helm=post-delete policy=hook-succeeded; ns/shop; cm/m | delete m > post-delete post > delete hook post > delete shop
          ns/shop; cm/m wave=-1; cm/n | delete n, then m shop
          """)
  void ordersAnUninstall(String text, String batches) {
    Input input = Bundles.input(text);

    assertThat(
            Bundles.batches(
                UninstallPlanner.plan(
                    input.refs(),
                    input.dependencies(),
                    input.hooks(),
                    UninstallPlanner.EVENTS,
                    Optional.empty())))
        .isEqualToIgnoringWhitespace(batches);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    a b | false |     | [post-delete, pre-delete]
    ''  | true  |     | [post-delete, pre-delete]
    ''  | false |     | []
    a b | true  | a b | [post-delete, pre-delete]
    a   | true  | a b | [post-delete]
    ''  | false | a b | [post-delete]
    a c | true  | a b | [post-delete, pre-delete]
    """)
  void resumesAnUninstallWithTheHooksThatAreDue(
      String members, boolean isRecorded, @Nullable String unfinished, String due) {
    Function<String, Set<String>> uids =
        text -> Stream.of(text.split(" ", -1)).filter(uid -> !uid.isEmpty()).collect(toSet());

    assertThat(
            UninstallPlanner.dueEvents(
                    uids.apply(members), isRecorded, Optional.ofNullable(unfinished).map(uids))
                .stream()
                .map(Object::toString)
                .sorted()
                .toList())
        .hasToString(due);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          deploy/db; cm/client wave=1 | | restore db > await db > restore client > await db, await client
          cm/client needs=deploy/db; deploy/db | | restore db > await db > restore client > await db, await client
          cm/client needs=deploy/untouched | | restore client > await client
          deploy/web; cm/a; webhook/w | | restore w > restore a > restore web > await w, await web, await a
          cm/old | cm/x; cm/y wave=1; webhook/w | delete w > restore old > delete y, then x > await old
          """)
  void ordersARollbackByTheFormerObjects(String changed, @Nullable String created, String batches) {
    Journal failed = new Journal(false);
    // The failed version has no annotations, so the order can only come from the former one.
    Bundles.objects(changed)
        .forEach(
            before -> write(failed, before.without("metadata.annotations"), Optional.of(before)));
    Stream.ofNullable(created)
        .flatMap(text -> Bundles.objects(text).stream())
        .forEach(object -> write(failed, object, Optional.empty()));

    assertThat(Bundles.batches(rollback(failed, List.of()))).isEqualTo(batches);
  }

  @Test
  void aRollbackRunsItsHooksOnlyIfThereIsSomethingToUndo() {
    List<Hook> hooks =
        Bundles.input("job/pre helm=pre-rollback; job/post helm=post-rollback").hooks();
    KubeObject member = Bundles.objects("cm/m").get(0);
    Journal failed = new Journal(false);
    failed.noteRead(new Journal.Read(member, Optional.of(member)));
    failed.put(Entry.about(member, Outcome.UNCHANGED));
    assertThat(Bundles.batches(rollback(failed, hooks))).isEmpty();

    write(failed, member, Optional.of(member));
    assertThat(Bundles.batches(rollback(failed, hooks)))
        .isEqualTo("pre-rollback pre > restore m > await m > post-rollback post");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hook-failed | FAILED | delete hook b > delete hook a
          hook-succeeded | FAILED | delete hook a
          hook-failed | STARTED | delete hook a
          hook-succeeded,hook-failed | NOT_ATTEMPTED | delete hook a
          """)
  void cleansUpHooksAfterAFailure(String policy, Outcome outcome, String batches) {
    StepGraph graph =
        HookPlanner.plan(
            Bundles.input(
                    "sa/a helm=pre-install policy=hook-succeeded; job/b helm=pre-install policy="
                        + policy)
                .hooks(),
            Set.of(Hook.Event.PRE_INSTALL));
    Journal journal = new Journal(false);
    for (Step.RunHook run : graph.steps(Step.RunHook.class)) {
      KubeObject hook = run.hook().object();
      journal.put(
          run.key(),
          Entry.about(hook, hook.name().equals("a") ? Outcome.CREATED : outcome).withObject(hook));
    }

    assertThat(Bundles.batches(HookPlanner.cleanUp(graph, journal))).isEqualTo(batches);
  }

  @Test
  void aDependentDoesNotWaitForAnothersDependency() {
    List<String> done = new ArrayList<>();
    new Executor()
        .on(Step.Apply.class, batch -> done.add(batch.toString()))
        .onSome(
            Step.Await.class,
            batch -> {
              done.add(batch.get(batch.size() - 1).toString());
              return List.of(batch.get(batch.size() - 1));
            })
        .run(
            InstallPlanner.plan(
                Bundles.input("cm/slow; cm/fast; cm/a needs=cm/slow; cm/b needs=cm/fast"),
                Transition.INSTALL,
                List.of(),
                false));

    assertThat(done)
        .containsExactly(
            "[apply slow, apply fast]", "await fast", "[apply b]", "await slow", "[apply a]");
  }

  @Test
  void whatFollowsAStepThatIsLeftOutIsLeftOut() {
    List<String> done = new ArrayList<>();
    new Executor()
        .on(Step.class, batch -> done.add(batch.toString()))
        .onlyIf(Step.Apply.class::isInstance)
        .run(
            InstallPlanner.plan(
                Bundles.input("cm/a; deploy/b; cm/c wave=1"),
                Transition.INSTALL,
                List.of(),
                false));

    assertThat(done).containsExactly("[apply a]", "[apply b]");
  }

  private static StepGraph rollback(Journal failed, List<Hook> hooks) {
    return RollbackPlanner.plan(failed, hooks, objects -> new Dependencies(objects), true);
  }

  private static void write(Journal journal, KubeObject object, Optional<KubeObject> before) {
    journal.noteRead(new Journal.Read(object, before));
    journal.put(
        Entry.about(object, before.isEmpty() ? Outcome.CREATED : Outcome.CONFIGURED)
            .withObject(object));
  }
}
