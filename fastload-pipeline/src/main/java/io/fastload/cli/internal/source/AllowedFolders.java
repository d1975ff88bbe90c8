package io.fastload.cli.internal.source;

import static java.util.stream.Collectors.joining;

import io.fastload.mr.source.SourceFiles;
import io.fastload.rules.RuleException;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/**
 * The folders under which a job that was made in the console may read. Whoever may use the console need not be allowed
 * every file that its account is.
 *
 * @param setting the job's, which a refusal blames
 */
public record AllowedFolders(Grant grant, String setting, Configuration configuration) {
    /** @param by the setting of the site file that lists them */
    public record Grant(List<String> folders, String by) {}

    /** "..", or what a glob's braces or escapes could make its first half. */
    private static final Pattern PARENT = Pattern.compile("[/{},\\\\]\\.[.{},\\\\]");

    /** Refuses a location that is not under one of the folders. No file system is asked. */
    public void requireNamed(String location) {
        try {
            if (PARENT.matcher(location).find()
                    || grant.folders.stream()
                            .noneMatch(folder -> qualified(location).startsWith(qualified(folder)))) {
                throw refusal(location);
            }
        } catch (IllegalArgumentException e) {
            throw refusal(location);
        }
    }

    /** Refuses a file that is not under one of the folders once links have been followed. */
    public void requireInside(String file) {
        String real = withoutLinks(file);
        if (grant.folders.stream().noneMatch(folder -> real.startsWith(withoutLinks(folder)))) {
            throw refusal(file);
        }
    }

    private String withoutLinks(String location) {
        String name = qualified(location);
        try {
            return name.startsWith("file:")
                    ? qualified("file:" + new File(name.substring("file:".length())).getCanonicalPath())
                    : name;
        } catch (IOException e) {
            throw SourceFiles.failure(location, e);
        }
    }

    /** With its file system, and a slash at the end. */
    private String qualified(String location) {
        String name = new org.apache.hadoop.fs.Path(location)
                .makeQualified(FileSystem.getDefaultUri(configuration), new org.apache.hadoop.fs.Path("/"))
                .toString();
        return name.endsWith("/") ? name : name + "/";
    }

    private RuleException refusal(String location) {
        return RuleException.at(
                setting,
                grant.folders.isEmpty()
                        ? "jobs in the console may read no files until the site file lists " + grant.by
                        : SourceFiles.show(location) + " is not under a folder that " + grant.by + " allows: "
                                + grant.folders.stream().map(SourceFiles::show).collect(joining(", ")));
    }
}
