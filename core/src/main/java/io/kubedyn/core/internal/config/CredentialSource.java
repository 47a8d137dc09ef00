package io.kubedyn.core.internal.config;

import com.google.gson.JsonObject;
import io.kubedyn.core.ConfigException;
import javax.annotation.Nullable;

/** Where credentials come from. */
interface CredentialSource {
  /**
   * The credential to use now. It may take long, but not for ever; one call runs at a time.
   *
   * @param rejected whether the server refused the last one
   * @throws ConfigException if there is none to be had
   */
  Credential fetch(boolean rejected);

  /** The credential to start with, if it is at hand. */
  @Nullable
  default Credential initial() {
    return null;
  }

  /** The keys of a kubeconfig's user that give these credentials. */
  JsonObject toJson();
}
