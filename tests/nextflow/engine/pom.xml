<!-- The Nextflow engine for the tests, on machines that have Maven but no `nextflow`. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>tumortracer</groupId>
  <artifactId>nextflow-engine</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <!-- The oldest version that the pipeline supports. -->
    <dependency>
      <groupId>io.nextflow</groupId>
      <artifactId>nextflow</artifactId>
      <version>24.10.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.ivy</groupId>
      <artifactId>ivy</artifactId>
      <version>2.5.2</version>
    </dependency>
  </dependencies>
</project>
