package io.fastload.cli.console.http;

import java.io.IOException;

/** What answers one operation of the API's description. It may block. */
public interface Operation {
    /** Is sent as JSON, unless it is a {@link Download}. */
    Object answer(Call call) throws IOException, InterruptedException;

    /** @param name of the file that a browser saves; empty for none */
    record Download(String name, String type, String text) {}
}
