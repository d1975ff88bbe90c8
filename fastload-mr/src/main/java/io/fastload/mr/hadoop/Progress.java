package io.fastload.mr.hadoop;

import io.fastload.sst.internal.RunStage;

/** Told how a job is getting on. */
public interface Progress {
    /** @param done from 0 to 1 */
    void at(String stage, double done);

    default void at(RunStage stage, double done) {
        at(stage.word(), done);
    }

    /** Something that a person watching would want to know, such as where to follow the job. */
    void note(String message);

    /** Says that the job has waited long for its cluster, and goes on waiting. */
    default void waiting(String why) {
        note(why);
    }

    /** The same, but with all that it is told counted as one stage. */
    default Progress as(String name) {
        Progress whole = this;
        return new Progress() {
            @Override
            public void at(String stage, double done) {
                whole.at(name, done);
            }

            @Override
            public void note(String message) {
                whole.note(message);
            }
        };
    }
}
