package io.fastload.mr.source.parquet;

import static java.util.Objects.requireNonNull;

import io.fastload.mr.source.internal.batch.ColumnValues;
import io.fastload.rules.internal.print.Form;
import java.io.IOException;
import org.apache.parquet.CorruptDeltaByteArrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** One row group's pages of a column that is not nested, decoded into arrays. */
final class ColumnChunk {
    private final ColumnDescriptor column;
    private final PageReader pages;
    private final @Nullable String writer;
    private long @Nullable [] dictionary;
    private byte[] dictionaryTexts = {};
    private @Nullable HybridRuns levels;
    /** For levels in the encoding that came before those runs. */
    private @Nullable ValuesReader oldLevels;

    private @Nullable ValuesReader previous;
    private @Nullable PageValues values;
    private int left;

    ColumnChunk(ColumnDescriptor column, PageReader pages, @Nullable String writer) throws IOException {
        this.column = column;
        this.pages = pages;
        this.writer = writer;
        DictionaryPage page = pages.readDictionaryPage();
        if (page != null) {
            PageBytes bytes = PageBytes.of(page.getBytes());
            if (page.getDictionarySize() < 0 || page.getDictionarySize() > (long) Byte.SIZE * bytes.remaining()) {
                throw new ParquetDecodingException("a dictionary is shorter than its values");
            }
            ColumnValues entries = new ColumnValues(0, Form.TEXT, null, page.getDictionarySize());
            PageValues.plain(bytes, column.getPrimitiveType()).read(entries, page.getDictionarySize());
            dictionary = entries.values();
            dictionaryTexts = bytes.array();
        }
    }

    /** The rows that are left in its current page, of which there is at least one. */
    int available() throws IOException {
        while (left <= 0) {
            DataPage page = pages.readPage();
            if (page == null) {
                throw new ParquetDecodingException(
                        "column " + column + " has fewer values than its row group has rows");
            }
            start(page);
        }
        return left;
    }

    /** @param rows no more than are {@link #available} */
    void read(ColumnValues out, int rows) {
        int present = readNulls(out, rows);
        out.setHasNulls(present < rows);
        requireNonNull(values).read(out, present);
        out.spread(present, rows);
        left -= rows;
    }

    /** Returns the number of rows that have a value. */
    private int readNulls(ColumnValues out, int rows) {
        long[] defined = out.values();
        if (oldLevels != null) {
            for (int i = 0; i < rows; i++) {
                defined[i] = oldLevels.readInteger();
            }
        } else if (levels == null || levels.skipOnes(rows)) {
            return rows;
        } else {
            levels.read(defined, rows);
        }
        boolean[] nulls = out.nulls();
        int present = 0;
        for (int i = 0; i < rows; i++) {
            nulls[i] = defined[i] == 0;
            present += (int) defined[i];
        }
        return present;
    }

    private void start(DataPage page) throws IOException {
        left = page.getValueCount();
        boolean optional = column.getMaxDefinitionLevel() > 0;
        oldLevels = null;
        if (page instanceof DataPageV2 second) {
            levels = optional ? new HybridRuns(PageBytes.of(second.getDefinitionLevels()), 1) : null;
            values = valuesOf(PageBytes.of(second.getData()), second.getDataEncoding());
            return;
        }
        DataPageV1 first = (DataPageV1) page;
        PageBytes bytes = PageBytes.of(first.getBytes());
        if (optional && first.getDlEncoding() != Encoding.RLE) {
            oldLevels = first.getDlEncoding().getValuesReader(column, ValuesType.DEFINITION_LEVEL);
            ByteBufferInputStream in = bytes.stream();
            oldLevels.initFromPage(left, in);
            bytes.take(in.position());
        } else {
            levels = optional ? new HybridRuns(bytes.takeSized(), 1) : null;
        }
        values = valuesOf(bytes, first.getValueEncoding());
    }

    private PageValues valuesOf(PageBytes bytes, Encoding encoding) throws IOException {
        if (encoding == Encoding.PLAIN) {
            return PageValues.plain(bytes, column.getPrimitiveType());
        }
        if (encoding.usesDictionary()) {
            if (dictionary == null) {
                throw new ParquetDecodingException("column " + column + " lacks its dictionary");
            }
            return PageValues.ofDictionary(bytes, dictionary, dictionaryTexts);
        }
        ValuesReader reader = encoding.getValuesReader(column, ValuesType.VALUES);
        reader.initFromPage(left, bytes.stream());
        // Before 1.8, parquet-mr began a page with the prefix of the page before it.
        if (previous != null
                && reader instanceof RequiresPreviousReader chained
                && previous.getClass() == reader.getClass()
                && CorruptDeltaByteArrays.requiresSequentialReads(writer, encoding)) {
            chained.setPreviousReader(previous);
        }
        previous = reader;
        return PageValues.of(reader, column.getPrimitiveType());
    }
}
