package io.fastload.rules.mapping;

import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.template.Scope;
import io.fastload.rules.template.Template;
import io.fastload.rules.type.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Compiles the fields of a job's value. A field has the name that the job gave it, so the case of a file's header cannot change what clients read. */
record FieldCompiler(RuleSpec spec, Scope scope) {
    Field[] compile() {
        List<String> optional = spec.optionalColumns();
        List<RuleSpec.FieldSpec> entries = optional.isEmpty()
                ? spec.fields()
                : optional.stream()
                        .filter(name -> scope.schema().indexOf(name) >= 0)
                        .map(name -> new RuleSpec.FieldSpec(name, null))
                        .toList();
        Field[] fields = compile(entries, spec::settingOfField);
        if (fields.length == 0 && spec.shape() == RuleSpec.Shape.PROTOBUF) {
            throw RuleException.at(
                    "value.message",
                    "no column has the name of a field of the message. To give fields their values, use value.fields");
        }
        if (fields.length == 0 && spec.options().sharesKeys()) {
            throw RuleException.at(
                    spec.settingOfValue(),
                    "the hash has no field, since \"*\" leaves out the key's columns in a table with share_keys");
        }
        return fields;
    }

    private Field[] compile(List<RuleSpec.FieldSpec> entries, IntFunction<String> settingOf) {
        Map<String, Field> fields = new LinkedHashMap<>();
        for (int i = 0; i < entries.size(); i++) {
            RuleSpec.FieldSpec entry = entries.get(i);
            String setting = settingOf.apply(i);
            for (Field field : RuleException.in(setting, () -> compile(entry, setting))) {
                if (fields.put(field.name(), field) != null) {
                    throw RuleException.at(setting, "the value has two fields called " + Spelling.quote(field.name()));
                }
            }
        }
        return fields.values().toArray(Field[]::new);
    }

    private List<Field> compile(RuleSpec.FieldSpec entry, String setting) {
        if (!entry.fields().isEmpty()) {
            return List.of(new Field(entry.name(), new FieldGroup(compile(entry.fields(), index -> setting))));
        }
        if (entry.template() != null) {
            return List.of(new Field(entry.name(), Rules.template(entry.template(), scope)));
        }
        List<String> names = entry.equals(RuleSpec.FieldSpec.EVERY_COLUMN) ? everyColumn() : List.of(entry.name());
        return names.stream()
                .map(name -> new Field(name, Template.ofColumn(name, scope)))
                .toList();
    }

    /** Tables that share their keys all have the key's columns, and only one could own each. */
    private List<String> everyColumn() {
        List<String> leftOut = spec.options().sharesKeys() ? Template.names(spec.key()) : List.of();
        return scope.schema().columns().stream()
                .filter(column -> leftOut.stream().noneMatch(column::hasName))
                .map(Column::name)
                .toList();
    }
}
