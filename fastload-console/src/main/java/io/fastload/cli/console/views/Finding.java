package io.fastload.cli.console.views;

import com.fasterxml.jackson.annotation.JsonIgnore;

/**
 * One thing that an operator should know of a table.
 *
 * @param text what has happened
 * @param readers what it means for those who read the table
 */
record Finding(@JsonIgnore Health health, String kind, String text, String readers, String advice) {
    Finding forReaders(String other) {
        return new Finding(health, kind, text, other, advice);
    }
}
