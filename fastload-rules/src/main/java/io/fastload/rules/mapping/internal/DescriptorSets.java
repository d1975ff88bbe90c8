package io.fastload.rules.mapping.internal;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads what {@code protoc --descriptor_set_out} writes. */
public final class DescriptorSets {
    private DescriptorSets() {}

    /** @param given a message's full name, or its own if no other has that */
    public static Descriptor choose(Map<String, Descriptor> messages, String given) {
        String name = given.strip().replaceFirst("^\\.", "");
        List<Descriptor> named = messages.containsKey(name)
                ? List.of(messages.get(name))
                : messages.values().stream()
                        .filter(message -> message.getName().equals(name))
                        .toList();
        if (named.size() != 1) {
            throw new RuleException(Spelling.unknown("message", name, messages.keySet()));
        }
        return named.get(0);
    }

    /** By their full names. */
    public static Map<String, Descriptor> messagesIn(byte[] set, String name) {
        String advice = ". Make one with: protoc --include_imports --descriptor_set_out=FILE";
        Map<String, FileDescriptor> files = new LinkedHashMap<>();
        try {
            for (FileDescriptorProto file : FileDescriptorSet.parseFrom(set).getFileList()) {
                if (!files.keySet().containsAll(file.getDependencyList())) {
                    throw new RuleException(
                            name + " lacks what " + Spelling.printable(file.getName()) + " imports" + advice);
                }
                if (!Set.of("", "proto2", "proto3").contains(file.getSyntax())) {
                    throw new RuleException(Spelling.printable(file.getName()) + " is neither proto2 nor proto3");
                }
                files.put(
                        file.getName(),
                        FileDescriptor.buildFrom(
                                file,
                                file.getDependencyList().stream()
                                        .map(files::get)
                                        .toArray(FileDescriptor[]::new)));
            }
        } catch (InvalidProtocolBufferException | DescriptorValidationException e) {
            throw new RuleException(name + " is not a descriptor set" + advice);
        }
        Map<String, Descriptor> messages = new LinkedHashMap<>();
        com.google.common.graph.Traverser.forTree(Descriptor::getNestedTypes)
                .breadthFirst(files.values().stream()
                        .flatMap(file -> file.getMessageTypes().stream())
                        .toList())
                .forEach(message -> messages.put(message.getFullName(), message));
        return messages;
    }
}
