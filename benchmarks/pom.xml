<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.kubedyn</groupId>
    <artifactId>kubedyn-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>kubedyn-benchmarks</artifactId>
  <name>kubedyn-benchmarks</name>
  <description>kubedyn beside kubectl, fabric8 and the official client. The build compiles it; only benchmarks/run measures.</description>

  <properties>
    <module.name>io.kubedyn.benchmarks</module.name>
    <!-- A program, and never a dependency of anything. -->
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <!-- No peer starts with the jars of another on its class path. -->
    <fabric8.groups>io.fabric8,io.vertx,io.netty,tools.jackson,org.snakeyaml</fabric8.groups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.kubedyn</groupId>
      <artifactId>kubedyn-operator</artifactId>
    </dependency>
    <dependency>
      <groupId>io.kubedyn</groupId>
      <artifactId>kubedyn-release</artifactId>
    </dependency>
    <dependency>
      <groupId>io.kubedyn</groupId>
      <artifactId>kubedyn-apply</artifactId>
    </dependency>
    <dependency>
      <groupId>io.kubedyn</groupId>
      <artifactId>kubedyn-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client</artifactId>
      <version>8.0.0</version>
    </dependency>
    <dependency>
      <!-- It runs on its own version of fabric8, which josdk.xml resolves. -->
      <groupId>io.javaoperatorsdk</groupId>
      <artifactId>operator-framework-core</artifactId>
      <version>5.1.4</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <includeScope>runtime</includeScope>
        </configuration>
        <executions>
          <execution>
            <id>fabric8</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeGroupIds>${fabric8.groups},com.fasterxml.jackson,org.slf4j</includeGroupIds>
              <outputFile>${project.build.directory}/fabric8.classpath</outputFile>
            </configuration>
          </execution>
          <execution>
            <id>official</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <excludeGroupIds>${fabric8.groups},io.kubedyn,info.picocli,io.github.java-diff-utils</excludeGroupIds>
              <outputFile>${project.build.directory}/official.classpath</outputFile>
            </configuration>
          </execution>
          <execution>
            <id>kubedyn</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <excludeGroupIds>${fabric8.groups}</excludeGroupIds>
              <outputFile>${project.build.directory}/kubedyn.classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
