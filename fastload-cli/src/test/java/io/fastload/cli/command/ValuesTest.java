package io.fastload.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.Descriptors;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import com.google.protobuf.Timestamp;
import io.fastload.sst.TableName;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.read.VersionReader;
import io.fastload.sst.repository.Repository;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.msgpack.core.MessagePack;

/** Paths, objects, packed floats, MessagePack and protobuf, read back with each format's own library. */
class ValuesTest {
    private static final String COLUMNS =
            "id bigint, home struct<lat:double,lon:double,tags:array<string>>, attrs map<string,int>, embedding array<float>, `home.lon` string, seen timestamp, fare decimal(6,2), kind string, raw binary";
    private static final String ROWS = """
        {"id":1,"home":{"lat":39.9,"lon":116.4,"tags":["a\\"é","b"]},"attrs":{"eye colour":3,"x":-4},"embedding":[1,-2.5,0.1],"home.lon":"own","seen":"2024-02-29 12:34:56.5","fare":12.5,"kind":"gold","raw":"YWI="}
        {"id":2,"home":null,"attrs":{},"embedding":[]}
        """;

    @TempDir
    Path root;

    private Home.Result submit(String value, String rows, String... more) throws IOException {
        Files.writeString(root.resolve("t.jsonl"), rows);
        Path job = Files.writeString(
                root.resolve("t.yaml"),
                "table: t\nkey: \"${id}\"\nvalue: " + value + "\nsource:\n  files: t.jsonl\n  columns: \"" + COLUMNS
                        + "\"\n" + String.join("\n", more));
        return new Home(root.resolve("home")).run("submit", job.toString());
    }

    private Optional<StoredValue> find(String key) {
        Repository repository = new Home(root.resolve("home")).repository();
        TableName table = new TableName("t");
        return new VersionReader(
                        repository,
                        repository.manifest(
                                table,
                                repository.log().read().require(table).live().orElseThrow()))
                .get(key.getBytes(UTF_8));
    }

    private byte[] value(String key) {
        return find(key).orElseThrow().string();
    }

    @Test
    void pathsReachIntoStructsMapsAndArraysAndAColumnOfThatNameWins() throws IOException {
        submit("""
            {json: [HOME.Lat, {lon: "${home.lon}"}, {first: "${home.tags[0]|upper}"}, {second: "${home.tags.1}"}, {third: "${home.tags[2]}"}, {tags: "${home.tags}"},
              {eye: "${attrs['eye colour']}"}, {loc: [home.lat, {deep: {x: "${attrs.x|default:0}"}}]}]}""", ROWS).exits(0);

        assertThat(value("t:1")).asString(UTF_8).isEqualTo("""
            {"HOME.Lat":39.9,"lon":"own","first":"A\\"É","second":"b","third":null,"tags":["a\\"é","b"],"eye":3,"loc":{"home.lat":39.9,"deep":{"x":-4}}}""");
        assertThat(value("t:2")).asString(UTF_8).isEqualTo("""
            {"HOME.Lat":null,"lon":null,"first":null,"second":null,"third":null,"tags":null,"eye":null,"loc":{"home.lat":null,"deep":{"x":0}}}""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        home.lat > 9 and attrs['eye colour'] == 3 | t:1 | t:2
        home.tags[1] is null                      | t:2 | t:1
        embedding.1 < -2 and home.tags[1] == 'b'  | t:1 | t:2
        """)
    void conditionsTakePaths(String where, String kept, String left) throws IOException {
        submit("{hash: [id]}", ROWS, "  where: \"" + where + "\"").exits(0);

        assertThat(find(kept)).isPresent();
        assertThat(find(left)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
        {text: "${home.latt}"}        => Did you mean "lat"?
        {text: "${embedding.first}"}  => numbers from 0
        {text: "${kind.x}"}           => declare its type in source.columns
        {text: "${home|float32le}"}   => needs an array of numbers
        {hash: [{loc: [id]}]}         => only in json
        {json: &a [{loc: *a}]}        => nested at most
        {protobuf: none.desc, message: M} => cannot read
        """)
    void whatCannotWorkIsRefusedBeforeTheBuild(String value, String advice) throws IOException {
        submit(value, ROWS).exits(2, advice);
    }

    @Test
    void floatsArePackedLittleEndian() throws IOException {
        submit(
                        "{hash: [{single: \"${embedding|float32le}\"}, {half: \"${embedding|float16le}\"}]}",
                        ROWS + "{\"id\":3,\"embedding\":[65504,6e-8,2049,2051,-0.0,2047.9]}\n")
                .exits(0);

        FloatBuffer floats = ByteBuffer.wrap(find("t:1").orElseThrow().parts().get(1))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asFloatBuffer();
        assertThat(floats).isEqualTo(FloatBuffer.wrap(new float[] {1, -2.5f, 0.1f}));
        assertThat(HexFormat.of().formatHex(find("t:1").orElseThrow().parts().get(3)))
                .isEqualTo("003c00c1662e");
        assertThat(HexFormat.of().formatHex(find("t:3").orElseThrow().parts().get(3)))
                .isEqualTo("ff7b01000068026800800068");
        submit(
                        "{text: \"${embedding|float16le}\"}",
                        "{\"id\":1,\"embedding\":[65520]}\n{\"id\":2,\"embedding\":[null]}\n")
                .exits(3, "too large for float16le", "this has a NULL");
    }

    @Test
    void messagePackKeepsEachType() throws IOException {
        submit("{msgpack: [id, home, attrs, embedding, seen, fare, {loc: [home.lat]}]}", ROWS)
                .exits(0);

        assertThat(MessagePack.newDefaultUnpacker(value("t:1")).unpackValue().toJson())
                .isEqualTo("""
            {"id":1,"home":{"lat":39.9,"lon":116.4,"tags":["a\\"é","b"]},"attrs":{"eye colour":3,"x":-4},"embedding":[1.0,-2.5,0.10000000149011612],"seen":"2024-02-29 12:34:56.5","fare":"12.50","loc":{"home.lat":39.9}}""");
        assertThat(MessagePack.newDefaultUnpacker(value("t:2")).unpackValue().toJson())
                .contains("\"home\":null,\"attrs\":{},\"embedding\":[]");
    }

    @Test
    void protobufMatchesColumnsToFieldsByName() throws Exception {
        Descriptors.Descriptor ride = saveDescriptor();

        submit("{protobuf: ride.desc, message: Ride}", ROWS).exits(0, "stay unset: unused");

        assertThat(TextFormat.printer()
                        .escapingNonAscii(false)
                        .shortDebugString(DynamicMessage.parseFrom(ride, value("t:1"))))
                .isEqualTo("""
            id: 1 home { lat: 39.9 tags: "a\\"é" tags: "b" } attrs { key: "x" value: -4 } attrs { key: "eye colour" value: 3 } embedding: 1.0 embedding: -2.5 embedding: 0.1 \
            seen { seconds: 1709210096 nanos: 500000000 } fare: "12.50" kind: GOLD""");
        assertThat(DynamicMessage.parseFrom(ride, value("t:2")).getAllFields()).hasSize(1);
    }

    @Test
    void aValueThatDoesNotFitItsProtobufFieldIsABadRow() throws Exception {
        saveDescriptor();

        submit(
                        "{protobuf: ride.desc, message: Ride}",
                        "{\"id\":-1}\n{\"id\":4294967296}\n{\"id\":4294967295}\n{\"id\":3,\"kind\":\"tin\"}\n{\"id\":4,\"embedding\":[null]}\n")
                .exits(
                        3,
                        "4 bad rows in 5",
                        "\"-1\" does not fit the uint32 field id",
                        "\"tin\" does not fit",
                        "has a NULL in it");
        submit("{protobuf: ride.desc, message: Ride, fields: [{id: \"${kind}\"}]}", ROWS)
                .exits(2, "which cannot hold string");
        submit("{protobuf: ride.desc, message: Rode}", ROWS).exits(2, "unknown message");
    }

    private Descriptors.Descriptor saveDescriptor() throws Exception {
        DescriptorProtos.FileDescriptorProto file = TextFormat.parse("""
            name: "ride.proto" package: "shop" syntax: "proto3" dependency: "google/protobuf/timestamp.proto"
            enum_type { name: "Kind" value { name: "NONE" number: 0 } value { name: "GOLD" number: 1 } }
            message_type {
              name: "Ride"
              nested_type { name: "Home" field { name: "lat" number: 1 type: TYPE_DOUBLE } field { name: "tags" number: 2 type: TYPE_STRING label: LABEL_REPEATED } }
              nested_type { name: "AttrsEntry" options { map_entry: true } field { name: "key" number: 1 type: TYPE_STRING } field { name: "value" number: 2 type: TYPE_SINT64 } }
              field { name: "id" number: 1 type: TYPE_UINT32 }
              field { name: "home" number: 2 type_name: "Home" }
              field { name: "attrs" number: 3 type_name: "AttrsEntry" label: LABEL_REPEATED }
              field { name: "embedding" number: 4 type: TYPE_FLOAT label: LABEL_REPEATED }
              field { name: "seen" number: 5 type_name: ".google.protobuf.Timestamp" }
              field { name: "fare" number: 6 type: TYPE_STRING }
              field { name: "kind" number: 7 type_name: "Kind" }
              field { name: "unused" number: 8 type: TYPE_BOOL }
            }""", DescriptorProtos.FileDescriptorProto.class);
        Descriptors.FileDescriptor time = Timestamp.getDescriptor().getFile();
        Files.write(
                root.resolve("ride.desc"),
                DescriptorProtos.FileDescriptorSet.newBuilder()
                        .addFile(time.toProto())
                        .addFile(file)
                        .build()
                        .toByteArray());
        return Descriptors.FileDescriptor.buildFrom(file, new Descriptors.FileDescriptor[] {time})
                .findMessageTypeByName("Ride");
    }
}
