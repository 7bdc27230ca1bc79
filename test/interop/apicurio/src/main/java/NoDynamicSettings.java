import io.apicurio.common.apps.config.DynamicConfigPropertyList;
import java.util.List;
import javax.enterprise.context.ApplicationScoped;
import javax.enterprise.inject.Produces;

/** The list of settings that the registry's web page can change. The build plug-in that makes it is left out. */
@ApplicationScoped
public class NoDynamicSettings {
  @Produces
  @ApplicationScoped
  DynamicConfigPropertyList none() {
    return new DynamicConfigPropertyList(List.of());
  }
}
