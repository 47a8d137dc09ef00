package io.kubedyn.apply.internal.steps;

import static java.util.stream.Collectors.joining;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.Member;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Identity;
import java.util.List;

/** One thing to do. It prints as a few words, which tests compare. */
@SuppressWarnings("EnumOrdinal") // Stages and reasons are declared in the order of the work.
public sealed interface Step {
  /**
   * Of the steps that are due, those of the lowest rank are run first, as one batch. Steps of one
   * rank have one class.
   */
  int rank();

  /** The members that it writes or deletes. */
  default List<ObjectRef> members() {
    return List.of();
  }

  /** Does nothing. It lets many steps follow many others with few edges. */
  record Barrier() implements Step {
    @Override
    public int rank() {
      return 0;
    }
  }

  record Apply(Member member) implements Step {
    @Override
    public List<ObjectRef> members() {
      return List.of(member.ref());
    }

    @Override
    public int rank() {
      return 100 + member.stage().ordinal();
    }

    @Override
    public String toString() {
      return "apply " + member.ref().name();
    }
  }

  /** Puts back the state from before a write. */
  record Restore(Member before, Entry written) implements Step {
    @Override
    public List<ObjectRef> members() {
      return List.of(before.ref());
    }

    @Override
    public int rank() {
      return 200 + before.stage().ordinal();
    }

    @Override
    public String toString() {
      return "restore " + before.ref().name();
    }
  }

  /** Writes a hook, and waits for it to end. */
  record RunHook(Hook hook, String event) implements Step {
    public Journal.Key key() {
      return new Journal.Key(Identity.of(hook.object().ref()), event);
    }

    @Override
    public int rank() {
      return 300;
    }

    @Override
    public String toString() {
      return event + " " + hook.object().name();
    }
  }

  /** Deletes a hook that has run, as its policy asks. */
  record DeleteHook(RunHook run) implements Step {
    @Override
    public int rank() {
      return 400;
    }

    @Override
    public String toString() {
      return "delete hook " + run.hook().object().name();
    }
  }

  /**
   * Has the guard delete objects. It is one step, because the guard reads and plans again as it
   * goes.
   */
  record Delete(List<ObjectRef> members, Dependencies order) implements Step {
    @Override
    public int rank() {
      return 500;
    }

    @Override
    public String toString() {
      return order.backwards(members).stream()
          .map(group -> group.stream().map(ObjectRef::name).collect(joining(" ")))
          .collect(joining(", then ", "delete ", ""));
    }
  }

  /** Waits until an object that was written is ready. */
  record Await(Identity object, Reason reason) implements Step {
    /** What is waiting for it. */
    public enum Reason {
      /** An object that depends on it, which need not wait for the rest of the batch. */
      DEPENDENCY,
      /** The next wave. */
      WAVE,
      /** The end of the call, or its last hooks. */
      END
    }

    @Override
    public int rank() {
      return 600 + reason.ordinal();
    }

    @Override
    public String toString() {
      return "await " + object.name();
    }
  }
}
