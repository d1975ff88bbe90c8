package io.fastload.collect.format.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.fastload.collect.format.Description;
import io.fastload.collect.format.Format;
import io.fastload.collect.format.Group;
import io.fastload.collect.format.Parser;
import io.fastload.collect.format.Part;
import io.fastload.rules.RuleException;
import io.fastload.rules.mapping.internal.DescriptorSets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A message of a descriptor set, whose fields are the topic's. */
public final class ProtobufFormat implements Format {
    private static final String DESCRIPTOR = "descriptor";
    private static final String MESSAGE = "message";

    @Override
    public String name() {
        return "protobuf";
    }

    @Override
    public Set<String> settings() {
        return Set.of(DESCRIPTOR, MESSAGE);
    }

    @Override
    public Set<String> files() {
        return Set.of(DESCRIPTOR);
    }

    @Override
    public boolean isPositional() {
        return false;
    }

    @Override
    public Parser compile(Description description, Group packet) {
        MessageReader body = readerOf(messageOf(description), packet, new ArrayList<>());
        return (bytes, start, end) ->
                body.read(new WireInput(CodedInputStream.newInstance(bytes, start, end - start), bytes, start), 0);
    }

    @Override
    public List<Part> parts(Description description) {
        List<Part> parts = new ArrayList<>();
        Descriptor message = messageOf(description);
        readerOf(message, new Group(), parts);
        enumsOf(message)
                .forEach(type -> type.getValues().stream()
                        .filter(value -> value.equals(type.findValueByNumber(value.getNumber())))
                        .forEach(value -> parts.add(new Part(
                                "value " + value.getNumber() + " of " + type.getFullName(),
                                DESCRIPTOR,
                                value.getName(),
                                true))));
        return parts;
    }

    /** Those that a message's fields have, at any depth. */
    private static Stream<EnumDescriptor> enumsOf(Descriptor message) {
        return Streams.stream(com.google.common.graph.Traverser.<Descriptor>forGraph(outer -> outer.getFields().stream()
                                .filter(field -> field.getType() == FieldDescriptor.Type.MESSAGE)
                                .map(FieldDescriptor::getMessageType)
                                .toList())
                        .breadthFirst(message))
                .flatMap(each -> each.getFields().stream())
                .filter(field -> field.getType() == FieldDescriptor.Type.ENUM)
                .map(FieldDescriptor::getEnumType)
                .distinct();
    }

    @CanIgnoreReturnValue
    private static MessageReader readerOf(Descriptor message, Group packet, List<Part> parts) {
        return RuleException.in(MESSAGE, () -> new MessageReader(List.of(message), "", packet, parts));
    }

    private static Descriptor messageOf(Description description) {
        if (!description.fields().isEmpty()) {
            throw RuleException.at(
                    "fields", "a protobuf topic has no fields of its own: they come from its descriptor");
        }
        String file = description.require(DESCRIPTOR);
        Map<String, Descriptor> messages = RuleException.in(
                DESCRIPTOR,
                () -> DescriptorSets.messagesIn(
                        requireNonNull(description.files().get(DESCRIPTOR)), file));
        String name = description.require(MESSAGE);
        return RuleException.in(MESSAGE, () -> DescriptorSets.choose(messages, name));
    }
}
