import javax.security.auth.callback.*;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerExtensionsValidatorCallback;
import org.apache.kafka.common.security.oauthbearer.internals.unsecured.OAuthBearerUnsecuredValidatorCallbackHandler;

/** Has the broker refuse a login that names another cluster in an extension, which by itself it would ignore. */
public class ClusterCheck extends OAuthBearerUnsecuredValidatorCallbackHandler {
  @Override
  public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
    if (callbacks[0] instanceof OAuthBearerExtensionsValidatorCallback extensions) {
      String cluster = extensions.inputExtensions().map().getOrDefault("logicalCluster", "lkc-ours");
      if (!cluster.equals("lkc-ours")) extensions.error("logicalCluster", "no such cluster");
    } else {
      super.handle(callbacks);
    }
  }
}
