package io.fastload.tools.benchmark.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.orc.mapred.OrcStruct;
import org.apache.orc.mapreduce.OrcInputFormat;

/** Gives the textbook job the rows of an ORC table as its pairs: the first column, and all columns as JSON or as a hash. */
public final class OrcPairs extends FileInputFormat<Text, Text> {
    static final String SHAPE = "textbook.shape";

    @Override
    public RecordReader<Text, Text> createRecordReader(InputSplit split, TaskAttemptContext context)
            throws IOException, InterruptedException {
        RecordReader<NullWritable, OrcStruct> rows = new OrcInputFormat<OrcStruct>().createRecordReader(split, context);
        boolean hash = context.getConfiguration().get(SHAPE).equals("hash");
        DataOutputBuffer buffer = new DataOutputBuffer();
        JsonGenerator json = new JsonFactory().setRootValueSeparator(null).createGenerator((OutputStream) buffer);
        return new RecordReader<>() {
            private final Text key = new Text();
            private final Text value = new Text();

            @Override
            public void initialize(InputSplit same, TaskAttemptContext sameContext) {}

            @Override
            public boolean nextKeyValue() throws IOException, InterruptedException {
                if (!rows.nextKeyValue()) {
                    return false;
                }
                buffer.reset();
                if (hash) {
                    writeHash(rows.getCurrentValue(), buffer);
                } else {
                    writeJson(rows.getCurrentValue(), json);
                }
                key.set(rows.getCurrentValue().getFieldValue(0).toString());
                value.set(buffer.getData(), 0, buffer.getLength());
                return true;
            }

            @Override
            public Text getCurrentKey() {
                return key;
            }

            @Override
            public Text getCurrentValue() {
                return value;
            }

            @Override
            public float getProgress() throws IOException, InterruptedException {
                return rows.getProgress();
            }

            @Override
            public void close() throws IOException {
                rows.close();
            }
        };
    }

    private static void writeHash(OrcStruct row, DataOutputBuffer out) throws IOException {
        for (int i = 0; i < row.getNumFields(); i++) {
            if (row.getFieldValue(i) == null) {
                continue;
            }
            for (String part : List.of(row.getSchema().getFieldNames().get(i), textOf(row, i))) {
                byte[] bytes = part.getBytes(UTF_8);
                WritableUtils.writeVInt(out, bytes.length);
                out.write(bytes);
            }
        }
    }

    private static void writeJson(OrcStruct row, JsonGenerator json) throws IOException {
        json.writeStartObject();
        for (int i = 0; i < row.getNumFields(); i++) {
            json.writeFieldName(row.getSchema().getFieldNames().get(i));
            Object value = row.getFieldValue(i);
            if (value == null) {
                json.writeNull();
            } else if (value instanceof FloatWritable number) {
                json.writeNumber(number.get());
            } else if (value instanceof IntWritable number) {
                json.writeNumber(number.get());
            } else if (value instanceof LongWritable number) {
                json.writeNumber(number.get());
            } else if (value instanceof DoubleWritable number) {
                json.writeNumber(number.get());
            } else if (value instanceof BooleanWritable truth) {
                json.writeBoolean(truth.get());
            } else if (value instanceof HiveDecimalWritable) {
                json.writeNumber(textOf(row, i));
            } else if (value instanceof Text text) {
                json.writeUTF8String(text.getBytes(), 0, text.getLength());
            } else {
                json.writeString(textOf(row, i));
            }
        }
        json.writeEndObject();
        json.flush();
    }

    private static String textOf(OrcStruct row, int field) {
        return row.getFieldValue(field) instanceof HiveDecimalWritable decimal
                ? decimal.toFormatString(
                        row.getSchema().getChildren().get(field).getScale())
                : row.getFieldValue(field).toString();
    }
}
