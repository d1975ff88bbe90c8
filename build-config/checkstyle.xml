<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. These rules are about meaning and size. -->
<module name="Checker">
  <property name="charset" value="UTF-8"/>
  <module name="FileLength"><property name="max" value="400"/></module>
  <module name="SuppressionSingleFilter">
    <property name="id" value="clock"/>
    <property name="files" value="src/test/|fastload-tools/|SystemClock\.java"/>
  </module>
  <!-- Released records that are wider. Group what one of them needs next in a nested record. -->
  <module name="SuppressionSingleFilter">
    <property name="checks" value="RecordComponentNumber"/>
    <property name="files" value="/(Accounting|Alerts|Job|Manifest|RuleSpec|RunDetail|RunRow|SiteSettings|StatusCommand|Tally|Ticket|VersionRow)\.java"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="IllegalImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="StringLiteralEquality"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="FallThrough"/>
    <module name="OneTopLevelClass"/>
    <module name="HideUtilityClassConstructor"/>
    <module name="ModifierOrder"/>
    <module name="MultipleVariableDeclarations"/>
    <module name="UpperEll"/>
    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="TypeName"/>
    <module name="PackageName"/>
    <module name="MethodLength"><property name="max" value="80"/></module>
    <module name="RegexpSinglelineJava">
      <property name="id" value="clock"/>
      <property name="format" value="\b(Instant|LocalDate|LocalDateTime|ZonedDateTime)\.now\(|currentTimeMillis\(|InstantSource\.system\(|Clock\.system"/>
      <property name="message" value="Ask the repository's clock for the time, or else SystemClock."/>
    </module>
    <module name="RecordComponentNumber"><property name="max" value="10"/></module>
    <module name="NestedIfDepth"><property name="max" value="2"/></module>
    <module name="RegexpSinglelineJava">
      <property name="format" value="\.printStackTrace\(\)"/>
      <property name="message" value="Log it or throw it: no stack trace reaches the terminal."/>
    </module>
  </module>
</module>
