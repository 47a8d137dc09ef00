package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.yaml.Document;
import io.kubedyn.core.internal.yaml.Documents;
import io.kubedyn.core.internal.yaml.YamlWriter;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** A user's OIDC tokens in the kubeconfig that defines the user, which other processes share. */
final class TokenFile {
  /** Either may be empty. */
  record Tokens(String id, String refresh) {
    @Override
    public String toString() {
      return "Tokens";
    }
  }

  private final Section config;
  private final Path file;

  /** What the file held at the last look. Ours are newer than these if a write has failed. */
  private volatile Tokens known;

  TokenFile(Section config) {
    this.config = config;
    this.file = config.file().toAbsolutePath();
    this.known = new Tokens(config.text("id-token"), config.text("refresh-token"));
  }

  KubeconfigLock lock() {
    return new KubeconfigLock(file);
  }

  /** The tokens that someone else has written since the last look. */
  Optional<Tokens> newer() {
    try {
      Optional<Tokens> found =
          login(parse(read())).map(TokenFile::tokensOf).filter(tokens -> !tokens.equals(known));
      found.ifPresent(tokens -> known = tokens);
      return found.filter(tokens -> !tokens.id().isEmpty() || !tokens.refresh().isEmpty());
    } catch (IOException | KubeException e) {
      return Optional.empty();
    }
  }

  /** Logs a failure, since the tokens in memory still serve this connection. */
  void save(Tokens tokens, KubeconfigLock lock) {
    try {
      if (!lock.acquire(Duration.ZERO)) {
        throw new IOException(lock + " exists, or cannot be created");
      }
      byte[] content = read();
      JsonElement tree = parse(content);
      JsonObject login =
          login(tree)
              .filter(found -> tokensOf(found).equals(known))
              .orElseThrow(() -> new IOException("it no longer holds this login"));
      String text = new String(content, UTF_8);
      if (!tokens.id().equals(known.id())) {
        login.addProperty("id-token", tokens.id());
        text = edited(text, "id-token", tokens.id());
      }
      if (!tokens.refresh().equals(known.refresh())) {
        login.addProperty("refresh-token", tokens.refresh());
        text = edited(text, "refresh-token", tokens.refresh());
      }
      // An anchor or merge key can defeat the edit. The login is then worth more than the layout.
      ConfigFiles.rewrite(
          file, means(text, tree) ? text : YamlWriter.write(tree.getAsJsonObject()));
      known = tokens;
    } catch (IOException | KubeException e) {
      Callbacks.log()
          .warn(
              "{}: the renewed tokens are not saved, so you may have to log in again: {}",
              config.place(),
              e.getMessage());
    }
  }

  private byte[] read() throws IOException {
    // A second read of a pipe would block.
    if (!Files.isRegularFile(file)) {
      throw new IOException("it is not a regular file");
    }
    return ConfigFiles.read(file, "The kubeconfig");
  }

  private JsonElement parse(byte[] content) throws IOException {
    List<JsonElement> documents =
        Documents.read(content, file.toString()).stream()
            .map(Document::value)
            .filter(value -> !value.isJsonNull())
            .toList();
    if (documents.size() != 1) {
      throw new IOException("it is not one document");
    }
    // The copy shares nothing between an anchor and its aliases.
    return documents.get(0).deepCopy();
  }

  private boolean means(String text, JsonElement tree) {
    try {
      return Json.equal(parse(text.getBytes(UTF_8)), tree);
    } catch (IOException | KubeException e) {
      return false;
    }
  }

  /** The provider's settings, unless the user's name now stands for another provider or client. */
  private Optional<JsonObject> login(JsonElement tree) {
    return Json.objects(tree, "users").stream()
        .filter(user -> Json.text(user, "name").equals(config.entryName()))
        .flatMap(
            user -> Optional.ofNullable(Json.at(user, "user", "auth-provider", "config")).stream())
        .filter(JsonElement::isJsonObject)
        .map(JsonElement::getAsJsonObject)
        .filter(
            login ->
                Json.text(login, "idp-issuer-url").equals(config.text("idp-issuer-url"))
                    && Json.text(login, "client-id").equals(config.text("client-id")))
        .findFirst();
  }

  private static Tokens tokensOf(JsonObject login) {
    return new Tokens(Json.text(login, "id-token"), Json.text(login, "refresh-token"));
  }

  /** The text with one setting changed in place, or unchanged if its place is not found. */
  private String edited(String text, String key, String value) {
    MappingNode login = loginNode(text).orElse(null);
    if (login == null || login.getValue().isEmpty()) {
      return text;
    }
    String quoted = Json.write(new JsonPrimitive(value));
    Node old = child(login, key).orElse(null);
    if (old == null) {
      Mark first = login.getValue().get(0).getKeyNode().getStartMark();
      String entry =
          login.getFlowStyle() == DumperOptions.FlowStyle.FLOW
              ? "\"" + key + "\": " + quoted + ", "
              : key
                  + ": "
                  + quoted
                  + (text.contains("\r\n") ? "\r\n" : "\n")
                  + " ".repeat(first.getColumn());
      return new StringBuilder(text).insert(offset(text, first), entry).toString();
    }
    int start = offset(text, old.getStartMark());
    // A block scalar's end is after its line break.
    int end =
        start + text.substring(start, offset(text, old.getEndMark())).stripTrailing().length();
    // No word of this length means anything else to YAML.
    boolean plain =
        old instanceof ScalarNode scalar
            && scalar.isPlain()
            && start < end
            && value.matches("[A-Za-z][\\w.-]{7,}");
    return text.substring(0, start)
        + (start == end ? " " : "")
        + (plain ? value : quoted)
        + text.substring(end);
  }

  private Optional<MappingNode> loginNode(String text) {
    try {
      // JSON may be indented with tabs, which YAML may not.
      Node root = new Yaml().compose(new StringReader(text.replace('\t', ' ')));
      return Optional.ofNullable(root).flatMap(node -> child(node, "users")).stream()
          .flatMap(
              users ->
                  (users instanceof SequenceNode list ? list.getValue() : List.<Node>of()).stream())
          .filter(
              user ->
                  child(user, "name").filter(name -> says(name, config.entryName())).isPresent())
          .findFirst()
          .flatMap(user -> child(user, "user"))
          .flatMap(user -> child(user, "auth-provider"))
          .flatMap(provider -> child(provider, "config"))
          .filter(MappingNode.class::isInstance)
          .map(MappingNode.class::cast);
    } catch (YAMLException e) {
      return Optional.empty();
    }
  }

  private static Optional<Node> child(Node node, String key) {
    return node instanceof MappingNode mapping
        ? mapping.getValue().stream()
            .filter(entry -> says(entry.getKeyNode(), key))
            .map(NodeTuple::getValueNode)
            .findFirst()
        : Optional.empty();
  }

  private static boolean says(Node node, String text) {
    return node instanceof ScalarNode scalar && scalar.getValue().equals(text);
  }

  private static int offset(String text, Mark mark) {
    return text.offsetByCodePoints(0, mark.getIndex());
  }
}
