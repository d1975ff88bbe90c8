package io.fastload.cli.internal.sources.files;

import io.fastload.cli.internal.source.AllowedFolders;
import io.fastload.mr.source.Demand;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.Source;
import io.fastload.mr.source.files.FilesSource;
import io.fastload.mr.source.files.FilesSpec;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** Files for a job that was made in the console. */
final class ConfinedSource implements Source {
    private final FilesSource files;
    private final AllowedFolders folders;

    ConfinedSource(FilesSpec spec, AllowedFolders.Grant allowed, Configuration configuration) {
        folders = new AllowedFolders(allowed, "source.files", configuration);
        folders.requireNamed(spec.location());
        files = new FilesSource(spec, configuration);
    }

    @Override
    public Input plan(Demand demand) {
        // Before a header is read, and again for what appeared meanwhile.
        list().forEach(file -> folders.requireInside(file.getPath().toString()));
        Input input = files.plan(demand);
        input.files().forEach(file -> folders.requireInside(file.path()));
        return input;
    }

    @Override
    public List<FileStatus> list() {
        return files.list();
    }
}
