package io.fastload.internal.sources.lake.iceberg;

import io.fastload.mr.source.internal.lake.LakeCatalog;
import io.fastload.mr.source.internal.lake.LakeFormat;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.internal.Timeouts;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;

/** An Iceberg REST catalog. Each question has a connection of its own. */
final class RestCatalog implements LakeCatalog {
    private final URI url;
    private final Map<String, String> properties;

    /** @param given Iceberg's properties, with the secrets */
    RestCatalog(URI url, Map<String, String> given) {
        this.url = url;
        String patience = String.valueOf(Timeouts.step().toMillis());
        properties = new HashMap<>(given);
        properties.put("uri", url.toString());
        properties.put("rest.client.connection-timeout-ms", patience);
        properties.put("rest.client.socket-timeout-ms", patience);
        properties.put("rest.client.max-retries", "2");
        properties.put("rest-metrics-reporting-enabled", "false");
    }

    @Override
    public List<String> databases(Configuration configuration) {
        return ask(
                "databases",
                configuration,
                catalog -> catalog.listNamespaces(SessionContext.createEmpty()).stream()
                        .map(Namespace::toString)
                        .sorted()
                        .toList());
    }

    @Override
    public List<String> tables(String database, Configuration configuration) {
        return ask(
                "database " + Spelling.quote(database),
                configuration,
                catalog ->
                        catalog
                                .listTables(SessionContext.createEmpty(), Namespace.of(database.split("\\.", -1)))
                                .stream()
                                .map(TableIdentifier::name)
                                .sorted()
                                .toList());
    }

    @Override
    public String locate(LakeFormat format, String name, Configuration configuration) {
        if (format != LakeFormat.ICEBERG) {
            throw new RuleException("a REST catalog has only Iceberg tables");
        }
        return ask(
                "table " + Spelling.quote(name),
                configuration,
                catalog -> ((HasTableOperations)
                                catalog.loadTable(SessionContext.createEmpty(), TableIdentifier.parse(name)))
                        .operations()
                        .current()
                        .metadataFileLocation());
    }

    /** @param wanted for the message if the catalog lacks it */
    private <T> T ask(String wanted, Configuration configuration, Function<RESTSessionCatalog, T> question) {
        try (RESTSessionCatalog catalog = new RESTSessionCatalog(
                settings -> HTTPClient.builder(settings)
                        .uri(settings.get("uri"))
                        .withHeaders(RESTUtil.configHeaders(settings))
                        .build(),
                (session, settings) -> new HadoopFileIO(configuration))) {
            catalog.initialize("fastload", properties);
            return question.apply(catalog);
        } catch (NoSuchTableException | NoSuchNamespaceException e) {
            throw new RuleException("the catalog at " + url + " has no " + wanted);
        } catch (IOException | RuntimeException e) {
            throw FastLoadException.wrap(
                    e instanceof ForbiddenException || e instanceof NotAuthorizedException
                            ? ErrorCode.ACCESS_DENIED
                            : ErrorCode.SOURCE_UNAVAILABLE,
                    "cannot ask the catalog at " + url,
                    e);
        }
    }
}
