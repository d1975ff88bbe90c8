package io.fastload.sst.routing;

import org.jspecify.annotations.Nullable;

/**
 * One node's line in the routing table.
 *
 * @param address the host and port for Redis clients; empty for the embedded node, whose port is a flag
 * @param admin the host and port of its admin API; empty for the embedded node
 * @param slots what it serves, which for a replica are its primary's
 */
public record Route(
        String id,
        String address,
        String admin,
        SlotSet slots,
        @Nullable String replicaOf) {
    /** The one line of a site that has no nodes. Commands read its versions from the repository. */
    public static final Route NONE = new Route("none", "", "", SlotSet.ALL, null);

    public boolean isEmbedded() {
        return admin.isEmpty();
    }

    /** Whether both lines are for one agent. A node that is replaced may hand its id on to another machine. */
    public boolean isSameAgent(Route other) {
        return id.equals(other.id) && admin.equals(other.admin);
    }

    public boolean isPrimary() {
        return replicaOf == null;
    }
}
