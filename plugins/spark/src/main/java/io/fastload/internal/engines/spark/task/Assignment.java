package io.fastload.internal.engines.spark.task;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.fastload.mr.internal.engine.Sending;
import io.fastload.mr.merge.internal.FoldPlan;
import io.fastload.mr.plan.Output;
import io.fastload.mr.plan.Plan;
import io.fastload.mr.write.internal.InPlace;
import java.util.UUID;

/** What a job's tasks do. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(Assignment.Pass.class),
    @JsonSubTypes.Type(Assignment.Fold.class),
    @JsonSubTypes.Type(Assignment.Send.class),
    @JsonSubTypes.Type(Assignment.Probe.class)
})
public sealed interface Assignment {
    record Pass(Plan plan, Output output, InPlace place) implements Assignment {}

    record Fold(FoldPlan plan, Output output, InPlace place) implements Assignment {}

    /** The sink's access is among the secrets. */
    record Send(Sending sending) implements Assignment {
        public static final String SECRET = "fastload.sink";
    }

    /** Loads RocksDB, and reads a file of the repository that the client has left. */
    record Probe(String repository, UUID mark) implements Assignment {}
}
