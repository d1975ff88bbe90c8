package io.fastload.sst.internal.row;

import io.fastload.rules.internal.print.Digits;
import io.fastload.rules.internal.print.Form;
import io.fastload.rules.mapping.Field;

/** How a typed row holds a field. The names are stored in manifests. */
public enum FieldType {
    BOOLEAN(Form.BOOLEAN),
    INTEGER(Form.INTEGER),
    DECIMAL(Form.INTEGER),
    FLOAT(Form.FLOAT),
    DOUBLE(Form.DOUBLE),
    DATE(Form.DATE),
    TIMESTAMP(Form.TIMESTAMP),
    /** Text that JSON quotes. */
    STRING(Form.TEXT),
    /** Bytes that JSON has in Base64. */
    BINARY(Form.TEXT),
    /** The text of a float or double, which JSON quotes unless it is finite. */
    FLOAT_TEXT(Form.TEXT),
    /** Text that is JSON already, such as an array or a wide decimal. */
    JSON(Form.TEXT);

    private final int form;

    FieldType(int form) {
        this.form = form;
    }

    /** What a filter makes of a float or a decimal may be any text, as with {@code default:0}, so that is kept as text. */
    static FieldType of(Field field) {
        boolean plain = field.column() >= 0;
        return switch (field.type().kind()) {
            case BOOLEAN -> BOOLEAN;
            case TINYINT, SMALLINT, INT, BIGINT -> INTEGER;
            case FLOAT -> plain ? FLOAT : FLOAT_TEXT;
            case DOUBLE -> plain ? DOUBLE : FLOAT_TEXT;
            case DECIMAL -> plain && field.type().precision() <= Digits.LONG_DIGITS ? DECIMAL : JSON;
            case DATE -> DATE;
            case TIMESTAMP -> TIMESTAMP;
            case STRING, VARCHAR, CHAR -> STRING;
            case BINARY -> BINARY;
            case ARRAY, MAP, STRUCT, UNSUPPORTED -> JSON;
        };
    }

    int form(int scale) {
        return form + scale;
    }
}
