package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Names;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Selector;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.ResourceClient;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * The objects of one kind that match selectors, for {@link Waiter#awaitAll(Selection, Condition,
 * java.time.Duration)}. The namespace is the connection's default unless you set one. Each method
 * returns a new selection; this one is not changed.
 *
 * <pre>{@code
 * Selection.of(GroupVersionKind.of("v1", "Pod")).selecting(Selector.of("app", "web")).atLeast(3)
 * }</pre>
 */
public final class Selection {
  private static final class Fields extends Settings<Fields> {
    UnaryOperator<ResourceClient> scope = UnaryOperator.identity();
    String scopeName = "";
    Selector labels = Selector.everything();
    String fields = "";
    OptionalInt atLeast = OptionalInt.empty();
  }

  private final GroupVersionKind gvk;
  private final Fields fields;

  private Selection(GroupVersionKind gvk, Fields fields) {
    this.gvk = gvk;
    this.fields = fields;
  }

  /** All objects of a kind, in the connection's default namespace. */
  public static Selection of(GroupVersionKind gvk) {
    return new Selection(requireNonNull(gvk, "gvk"), new Fields());
  }

  /** Selects in this namespace only. */
  @CheckReturnValue
  public Selection inNamespace(String namespace) {
    Names.checkPathSegment("namespace", namespace);
    return with(
        f -> {
          f.scope = client -> client.inNamespace(namespace);
          f.scopeName = "/" + namespace;
        });
  }

  /** Selects in the whole cluster. */
  @CheckReturnValue
  public Selection inAllNamespaces() {
    return with(
        f -> {
          f.scope = ResourceClient::inAllNamespaces;
          f.scopeName = "all";
        });
  }

  /** Narrows by labels, on top of any earlier selector. */
  @CheckReturnValue
  public Selection selecting(Selector labels) {
    return with(f -> f.labels = f.labels.and(labels));
  }

  /** Narrows by a field selector in kubectl's syntax, on top of any earlier one. */
  @CheckReturnValue
  public Selection selectingFields(String selector) {
    return with(f -> f.fields = f.fields.isEmpty() ? selector : f.fields + "," + selector);
  }

  /**
   * Sets how many objects must match before the wait can succeed.
   *
   * @param objects with 0, the wait succeeds if nothing matches. The default is 1, or 0 for a
   *     condition that absence meets, such as {@link Conditions#deleted()}.
   */
  @CheckReturnValue
  public Selection atLeast(int objects) {
    if (objects < 0) {
      throw new IllegalArgumentException("objects must not be negative, but is " + objects);
    }
    return with(f -> f.atLeast = OptionalInt.of(objects));
  }

  /** In this namespace, unless the selection has a scope or the kind is cluster-scoped. */
  Selection orIn(String namespace) {
    return !fields.scopeName.isEmpty()
        ? this
        : with(
            f -> {
              f.scope = client -> client.beside(ObjectRef.of(gvk, namespace, ""));
              f.scopeName = "default/" + namespace;
            });
  }

  GroupVersionKind gvk() {
    return gvk;
  }

  /** Equal for selections that can share a stream. */
  String key() {
    return String.join("\n", fields.scopeName, fields.labels.toString(), fields.fields);
  }

  OptionalInt minimum() {
    return fields.atLeast;
  }

  ResourceClient narrow(ResourceClient client) {
    return fields.scope.apply(client).selecting(fields.labels).selectingFields(fields.fields);
  }

  @Override
  public String toString() {
    return "every " + gvk.kind() + (fields.labels.isEmpty() ? "" : " matching " + fields.labels);
  }

  private Selection with(Consumer<Fields> change) {
    return new Selection(gvk, fields.with(change));
  }
}
