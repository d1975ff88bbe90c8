<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.fastload</groupId>
    <artifactId>fastload</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>fastload-pipeline</artifactId>
  <description>Job and site files, and every operation on a table</description>

  <dependencies>
    <dependency>
      <groupId>io.fastload</groupId>
      <artifactId>fastload-mr</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fastload</groupId>
      <artifactId>fastload-ingest</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fastload</groupId>
      <artifactId>fastload-collect</artifactId>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>com.cronutils</groupId>
      <artifactId>cron-utils</artifactId>
    </dependency>
    <!-- Plug-ins, which the code finds and never names. -->
    <dependency>
      <groupId>io.fastload</groupId>
      <artifactId>fastload-sink-kafka</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.fastload</groupId>
      <artifactId>fastload-sink-search</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.fastload</groupId>
      <artifactId>fastload-sink-redis</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <!-- For its XML schemas. -->
    <dependency>
      <groupId>org.apache.oozie</groupId>
      <artifactId>oozie-client</artifactId>
      <version>5.2.1</version>
      <scope>test</scope>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
