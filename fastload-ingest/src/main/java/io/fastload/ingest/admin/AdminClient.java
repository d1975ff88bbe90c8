package io.fastload.ingest.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.ingest.NodeApi;
import io.fastload.ingest.access.Access;
import io.fastload.ingest.access.Tls;
import io.fastload.ingest.cluster.Pulse;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.layout.Entry;
import io.fastload.sst.layout.Pages;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.log.LogPosition;
import io.fastload.sst.routing.SlotSet;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import javax.net.ssl.HttpsURLConnection;

/** A node that an agent runs, reached through its admin API. */
public final class AdminClient implements NodeApi {
    private static final int CONNECT_MILLIS = 5_000;
    /** A working node sends something every two seconds. */
    private static final int SILENCE_MILLIS = 15_000;

    private static final int PULSE_MILLIS = 2_000;

    private final String address;
    private final String id;
    private final String site;
    private final Access access;

    public AdminClient(String address, String id, String site, Access access) {
        this.address = address;
        this.id = id;
        this.site = site;
        this.access = access;
    }

    /** It does not make the node look at the log, so it is answered while the repository is away. */
    public Pulse pulse() {
        List<byte[]> answer = new ArrayList<>();
        call("pulse", new Call(id, "", List.of(), null, null), PULSE_MILLIS, answer::add);
        return parse(answer, Pulse.class);
    }

    /** An agent of release 0.1 does not know this call, and its pulse has all that it can say. */
    @Override
    public Standing standing() {
        List<byte[]> answer = new ArrayList<>();
        try {
            call("standing", new Call(id, "", List.of(), null, null), PULSE_MILLIS, answer::add);
            return parse(answer, Standing.class);
        } catch (FastLoadException e) {
            if (e.fault() != Fault.OTHER) {
                throw e;
            }
            return new Standing(
                    new LogPosition(site, pulse().entries(), Instant.EPOCH, Instant.EPOCH), Json.FORMAT, Json.FORMAT);
        }
    }

    @Override
    public long prepare(TableName table, VersionId version, SlotSet slots) {
        return Longs.fromByteArray(ask("prepare", new Call(id, site, List.of(table), version, slots))
                .get(0));
    }

    @Override
    public void follow(List<TableName> tables) {
        ask("follow", new Call(id, site, tables, null, null));
    }

    @Override
    public Status status() {
        return parse(ask("status", new Call(id, site, List.of(), null, null)), Status.class);
    }

    @Override
    public List<String> verify(TableName table, VersionId version) {
        return ask("verify", new Call(id, site, List.of(table), version, null)).stream()
                .map(problem -> new String(problem, UTF_8))
                .toList();
    }

    @Override
    public String checkStore() {
        return new String(
                ask("store", new Call(id, site, List.of(), null, null)).get(0), UTF_8);
    }

    @Override
    public void checkIntake(UUID mark) {
        ask("intake", new Call(id, site, List.of(), null, null, mark.toString().getBytes(UTF_8), null));
    }

    @Override
    public void read(TableName table, VersionId version, byte[] key, int members, Consumer<StoredValue> value) {
        List<byte[]> answer = ask("get", new Call(id, site, List.of(table), version, null, key, members));
        if (!answer.isEmpty()) {
            value.accept(valueOf(answer));
        }
    }

    /** An entry comes as its key, its value and its pages. */
    @Override
    public void dump(TableName table, VersionId version, SlotSet slots, Consumer<Entry> entries) {
        List<byte[]> parts = new ArrayList<>();
        call("dump", new Call(id, site, List.of(table), version, slots), SILENCE_MILLIS, data -> {
            parts.add(data);
            if (parts.size() >= 2 && parts.size() == 2 + new StoredValue(parts.get(1)).pageCount()) {
                entries.accept(new Entry(parts.get(0), valueOf(parts.subList(1, parts.size()))));
                parts.clear();
            }
        });
    }

    private static StoredValue valueOf(List<byte[]> valueAndPages) {
        return new StoredValue(valueAndPages.get(0))
                .with(Pages.of(
                        valueAndPages.stream().skip(1).map(StoredValue::new).toList()));
    }

    private <T> T parse(List<byte[]> answer, Class<T> type) {
        try {
            return Json.read(answer.get(0), type);
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    @CanIgnoreReturnValue
    private List<byte[]> ask(String operation, Call call) {
        List<byte[]> answer = new ArrayList<>();
        call(operation, call, SILENCE_MILLIS, answer::add);
        return answer;
    }

    private void call(String operation, Call call, int silenceMillis, Consumer<byte[]> data) {
        try {
            Tls tls = access.tls();
            HttpURLConnection connection = (HttpURLConnection)
                    new URL((tls == null ? "http://" : "https://") + address + Call.PATH + operation)
                            .openConnection(Proxy.NO_PROXY);
            boolean whole = false;
            try {
                if (tls != null) {
                    ((HttpsURLConnection) connection).setSSLSocketFactory(tls.client());
                }
                connection.setConnectTimeout(Math.min(silenceMillis, CONNECT_MILLIS));
                connection.setReadTimeout(silenceMillis);
                connection.setInstanceFollowRedirects(false);
                connection.setRequestProperty("Authorization", access.secret().bearer());
                connection.setDoOutput(true);
                connection.getOutputStream().write(Json.write(call));
                if (connection.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                    throw new FastLoadException(
                            Fault.USAGE, "its agent refuses the token. Both must read the same token_file");
                }
                try (InputStream in = connection.getInputStream()) {
                    Frames.read(in, data);
                    // A connection that is read to its end is used again.
                    whole = in.read() < 0;
                }
            } finally {
                if (!whole) {
                    connection.disconnect();
                }
            }
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private FastLoadException unreachable(IOException cause) {
        return FastLoadException.wrap(Fault.UNAVAILABLE, "no answer from " + address, cause);
    }
}
