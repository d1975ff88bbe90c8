package io.fastload.cli.site;

import com.google.common.base.Suppliers;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.JobDraft;
import io.fastload.cli.config.SiteSettings;
import io.fastload.cli.internal.checks.TeamChecks;
import io.fastload.cli.internal.site.Stage;
import io.fastload.cli.internal.source.AllowedFolders;
import io.fastload.cli.internal.source.SourceContext;
import io.fastload.cli.internal.sources.Sources;
import io.fastload.cli.terminal.Units;
import io.fastload.ingest.NodeApi;
import io.fastload.ingest.access.internal.Team;
import io.fastload.ingest.admin.AdminClient;
import io.fastload.ingest.admin.AgentMark;
import io.fastload.ingest.disk.NodeFolder;
import io.fastload.ingest.rollout.Nodes;
import io.fastload.ingest.rollout.Reach;
import io.fastload.ingest.rollout.Rollout;
import io.fastload.ingest.store.Node;
import io.fastload.ingest.store.ReadMeter;
import io.fastload.mr.source.Demand;
import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.Source;
import io.fastload.mr.source.hive.HiveServer;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.rules.type.Schema;
import io.fastload.sst.Actor;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.internal.Timeouts;
import io.fastload.sst.internal.storages.Storages;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.read.VersionReader;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.RoutingTable;
import io.fastload.sst.storage.Storage;
import io.fastload.sst.storage.internal.BoundedStorage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** What a command works on: the repository, the nodes, Hadoop and Hive. Each is reached only when it is first needed. */
public final class Site {
    private final Path home;
    private final SiteSettings settings;
    private final Supplier<Configuration> hadoop;
    private final Supplier<Repository> repository;
    private final Supplier<Node> embeddedNode;
    private volatile boolean hasOpenNode;

    /** Null for a user who may do anything. */
    private final @Nullable Team team;

    /** @param hadoopSettings those given with -D */
    public Site(Path home, SiteSettings settings, Map<String, String> hadoopSettings) {
        this(
                home,
                settings,
                Suppliers.memoize(() -> settings.platform().hadoop(hadoopSettings, settings.keytab())),
                settings.repository(),
                Actor.name(),
                null);
    }

    private Site(
            Path home,
            SiteSettings settings,
            Supplier<Configuration> hadoop,
            String location,
            String actor,
            @Nullable Team team) {
        this.team = team;
        this.home = home;
        this.settings = settings;
        this.hadoop = hadoop;
        repository = Suppliers.memoize(() -> {
            Repository opened = new Repository(storageAt(location), SystemClock.UTC, actor);
            // A trial's repository, in a folder of the site's, is not the one that the nodes follow.
            if (location.equals(settings.repository())) {
                opened.log().witnesses().ofSite(() -> nodes().positions());
            }
            return opened;
        });
        embeddedNode = Suppliers.memoize(() -> new Node(
                SiteSettings.EMBEDDED_NODE.id(),
                SiteSettings.embedded(home).routing(),
                new NodeFolder(
                        SiteSettings.embeddedFolder(home), SiteSettings.EMBEDDED_NODE, repository(), settings.limits()),
                repository(),
                table -> ReadMeter.NONE));
    }

    /** The same Hive, staging folder and engine, with another repository in a folder of this one. */
    public Site withRepositoryIn(String folder) {
        return new Site(home, settings, hadoop, settings.repository() + "/" + folder, Actor.name(), team);
    }

    /** Runs an operation in somebody's name, on the same site opened anew. What that opened of the embedded node is then closed. */
    public <T> T as(String actor, Function<Site, T> operation) {
        Site own = new Site(home, settings, hadoop, settings.repository(), actor, team);
        try {
            return operation.apply(own);
        } finally {
            if (own.hasOpenNode) {
                own.embeddedNode.get().close();
            }
        }
    }

    /** The same site, for jobs that a team has written. Null is for anyone else's. */
    public Site confinedTo(@Nullable Team author) {
        return author == null ? this : new Site(home, settings, hadoop, settings.repository(), Actor.name(), author);
    }

    /** Another site, which is reached with this one's login to Hadoop. */
    public Site other(Path itsHome, SiteSettings its) {
        return new Site(
                itsHome,
                its,
                Suppliers.memoize(() -> its.platform().beside(hadoop())),
                its.repository(),
                Actor.name(),
                null);
    }

    /** Refuses a job that names a site which the site file lacks, or anything that its author's team is not given. */
    public void requireAllowed(Job job) {
        try {
            for (Stage stage : job.rollout()) {
                if (!settings.platform().sites().containsKey(stage.site())) {
                    throw RuleException.at(
                            "rollout",
                            Spelling.unknown(
                                            "site",
                                            stage.site(),
                                            settings.platform().sites().keySet())
                                    + "\nThe site file names them under sites");
                }
            }
            if (team != null) {
                TeamChecks.requireTargets(job, team);
            }
        } catch (RuleException e) {
            throw job.file().blame(e);
        }
    }

    public Path home() {
        return home;
    }

    public SiteSettings settings() {
        return settings;
    }

    public Configuration hadoop() {
        return hadoop.get();
    }

    public Repository repository() {
        return repository.get();
    }

    public SiteState state() {
        SiteState state = repository().log().read();
        state.requireStore(settings.store());
        return state;
    }

    /** A table that the user named. */
    public TableState table(String name) {
        requireRepository();
        List<TableState> tables = state().tables();
        return tables.stream()
                .filter(table -> table.name().name().equals(name))
                .findFirst()
                .orElseThrow(() -> new FastLoadException(
                        Fault.USAGE,
                        Spelling.unknown(
                                        "table",
                                        name,
                                        tables.stream()
                                                .map(table -> table.name().name())
                                                .toList())
                                + (tables.isEmpty() ? " The repository " + settings.repository() + " has none" : "")));
    }

    /** The log's routing table. While the site has no table, the site file's replaces it. */
    public RoutingTable routing(SiteState state) {
        RoutingTable logged = state.routing();
        return logged != null && (!state.tables().isEmpty() || logged.hasSameNodes(settings.routing()))
                ? logged
                : state.nextRouting(settings.routing().nodes());
    }

    /** A warning, if the site file lists other nodes than those in force. */
    public Optional<String> unappliedRouting(SiteState state) {
        return settings.hasEmbeddedNode() || routing(state).hasSameNodes(settings.routing())
                ? Optional.empty()
                : Optional.of("The site file's nodes are not those in force. See: fastload route");
    }

    /** A warning for each prepared version that can no longer go live, so that its data is not lost unnoticed. */
    public List<String> staleVersions(TableState table) {
        return table.versions().stream()
                .filter(table::isStale)
                .map(version -> table.name() + ": version " + version.id()
                        + repository()
                                .readableManifest(table.name(), version.id())
                                .map(manifest -> manifest.origin().dataTime())
                                .map(time -> ", for " + Units.dataTime(time) + ",")
                                .orElse("")
                        + (version.traits().merge()
                                ? " was built on a version that is no longer live"
                                : " lacks the merges since it was built")
                        + ". To load its data, submit its job again")
                .toList();
    }

    public Nodes nodes() {
        return new Nodes(routing(state()), reach());
    }

    public Rollout rollout(Consumer<String> warnings) {
        return new Rollout(repository(), reach(), warnings);
    }

    public VersionReader reader(TableName table, VersionId version) {
        return new VersionReader(repository(), repository().manifest(table, version));
    }

    /** Refuses to start a new repository where one has vanished, as when its disk is not mounted. */
    public void requireRepository() {
        if (state().entries() > 0) {
            return;
        }
        for (Nodes.Answer<NodeApi.Status> answer : nodes().ask(NodeApi::status)) {
            if (answer.value() != null
                    && answer.value().tables().stream()
                            .anyMatch(table -> !table.versions().isEmpty())) {
                throw new FastLoadException(
                        Fault.UNAVAILABLE,
                        "the repository " + settings.repository() + " is empty or missing, and node "
                                + answer.node().id()
                                + " has tables from one. Bring it back, or empty the node's folder");
            }
        }
    }

    /** The agent of the embedded node, if one runs. */
    public Optional<AgentMark.Addresses> embeddedAgent() {
        return new AgentMark(SiteSettings.embeddedFolder(home)).find();
    }

    public HiveServer hive() {
        if (settings.hive() == null) {
            throw new FastLoadException(
                    ErrorCode.WRONG_SITE,
                    "FastLoad does not know where Hive is. Pass --conf with a site file that has, for example:\n"
                            + "  hive: {url: \"jdbc:hive2://127.0.0.1:10000\"}");
        }
        // Hive's driver uses Hadoop's Kerberos login.
        hadoop();
        return settings.hive()
                .apply((Storages.isRemote(settings.repository()) ? "" : "file:") + settings.repository() + "/staging");
    }

    /** @param stagingName a folder name that no other running command uses */
    public Source sourceOf(Job job, String stagingName) {
        return job.applying(() -> Sources.open(job.source(), contextOf(job, stagingName)));
    }

    /** The columns of a job's source, if those are known without planning it. */
    public Optional<Schema> columnsOf(Job job) {
        return job.applying(() -> Sources.columns(job.source(), contextOf(job, "fastload-columns")));
    }

    /** The columns of a job's source, for which it may have to be planned. */
    public Schema schemaOf(Job job) {
        return columnsOf(job).orElseGet(() -> {
            try (Source source = sourceOf(job, "fastload-columns")) {
                return job.applying(() ->
                        source.plan(new Demand(job.rules(), Map.of(), true)).schema());
            } catch (DetourException e) {
                throw new FastLoadException(Fault.DATA, e.reason(), e);
            }
        });
    }

    /** A job to start from, if a name is that of a table in one of the site's catalogs, or a location that of an Iceberg or Delta table. */
    public Optional<String> draftOfLake(String name) {
        SourceContext context =
                new SourceContext(hadoop, this::hive, settings.platform().catalogs(), "", null);
        return Sources.lakeAt(name, context).map(spec -> JobDraft.forLake(spec, Sources.outline(spec, context)));
    }

    /** As far as its name tells. A folder is checked when it is read. */
    public void requireAllowedSource(Job job) {
        if (team != null) {
            job.applying(() -> {
                TeamChecks.requireSource(job, team);
                return job;
            });
        }
    }

    private SourceContext contextOf(Job job, String stagingName) {
        List<String> folders = team == null ? settings.console().folders() : team.folders();
        requireAllowedSource(job);
        RuleSpec.Message message = job.rules().options().message();
        if (message != null
                && !job.file().isOnDisk()
                && folders.stream().noneMatch(folder -> isInside(message.file(), folder))) {
            throw job.file()
                    .blame(
                            RuleException.at(
                                    "value.protobuf",
                                    "a job in the console takes its descriptor set from a local folder that console.folders allows"));
        }
        return new SourceContext(
                hadoop,
                this::hive,
                settings.platform().catalogs(),
                stagingName,
                job.file().isOnDisk()
                        ? null
                        : new AllowedFolders.Grant(
                                folders, team == null ? "console.folders" : "teams." + team.name() + ".sources"));
    }

    private static boolean isInside(String file, String folder) {
        try {
            return new File(file)
                    .getCanonicalFile()
                    .toPath()
                    .startsWith(new File(folder.replaceFirst("^file:", "")).getCanonicalPath());
        } catch (IOException e) {
            return false;
        }
    }

    private Reach reach() {
        String site = state().site();
        return Reach.inParallel(node -> node.equals(Route.NONE)
                ? new RepositoryNode(repository(), home)
                : (node.isEmbedded() ? embeddedAgent().map(AgentMark.Addresses::admin) : Optional.of(node.admin()))
                        .<NodeApi>map(address -> new AdminClient(address, node.id(), site, settings.adminAccess(node)))
                        .orElseGet(this::openEmbeddedNode));
    }

    private Node openEmbeddedNode() {
        Node node = embeddedNode.get();
        hasOpenNode = true;
        return node;
    }

    private Storage storageAt(String location) {
        return new BoundedStorage(Storages.open(location, hadoop), Timeouts.step());
    }
}
