# shellcheck shell=bash
# Starts HDFS, YARN and the job history server from the jars in $lib, on the Java in $java8, with their state in $work.

write_settings() {
  local setting settings=(
    fs.defaultFS=hdfs://127.0.0.1:8020 "hadoop.tmp.dir=$work/data"
    dfs.replication=1 dfs.namenode.safemode.extension=0 dfs.datanode.hostname=127.0.0.1
    yarn.{resourcemanager,nodemanager}.hostname=127.0.0.1
    yarn.resourcemanager.scheduler.class=org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler
    yarn.resourcemanager.am.max-attempts=1 yarn.resourcemanager.nodemanagers.heartbeat-interval-ms=100
    yarn.nodemanager.aux-services=mapreduce_shuffle "yarn.nodemanager.log-dirs=$work/containers"
    yarn.nodemanager.{vmem-check-enabled,disk-health-checker.enable}=false yarn.nodemanager.resource.memory-mb=8192
    mapreduce.framework.name=yarn mapreduce.jobhistory.address=127.0.0.1:10020
    "mapreduce.application.classpath=$work/conf,$lib/*" mapreduce.client.submit.file.replication=1
    yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms=100
    "$@"
  )
  # HDFS's jar lacks its web pages, and its servers do not start without their folders.
  mkdir -p "$work"/conf/webapps/{hdfs,datanode,static}/WEB-INF
  {
    echo '<configuration>'
    for setting in "${settings[@]}"; do
      echo "<property><name>${setting%%=*}</name><value>${setting#*=}</value></property>"
    done
    echo '</configuration>'
  } | tee "$work"/conf/{core,hdfs,yarn,mapred}-site.xml >/dev/null
  printf 'log4j.%s\n' rootLogger=WARN,err appender.err{=org.apache.log4j.ConsoleAppender,.target=System.err} \
    appender.err.layout=org.apache.log4j.SimpleLayout >"$work/servers.properties"
}

# Runs one of Hadoop's classes. Containers inherit this JAVA_HOME unless a job gives them another.
hadoop() {
  JAVA_HOME=$java8 HADOOP_HOME=$work "$java8/bin/java" -Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
    "-Dlog4j.configuration=file:$work/servers.properties" -cp "$work/conf:$lib/*" "org.apache.hadoop.$1" "${@:2}"
}

await() {
  local deadline=$((SECONDS + 180))
  until "${@:2}" >/dev/null 2>&1; do
    [ $SECONDS -lt $deadline ] || fail "$1 did not start"
    sleep 1
  done
}

listens() { : <"/dev/tcp/127.0.0.1/$1"; }
has_data_node() { hadoop hdfs.tools.DFSAdmin -report -live | grep -F 'Live datanodes (1)'; }
has_node_manager() { hadoop yarn.client.cli.NodeCLI -list | grep -F RUNNING; }

# Takes further settings, each as NAME=VALUE.
start_servers() {
  local server
  write_settings "$@"
  hadoop hdfs.server.namenode.NameNode -format -force >"$work/format.log" 2>&1 || fail "cannot format HDFS"
  for server in hdfs.server.{namenode.NameNode,datanode.DataNode} mapreduce.v2.hs.JobHistoryServer \
    yarn.server.{resourcemanager.ResourceManager,nodemanager.NodeManager}; do
    hadoop "$server" >"$work/${server##*.}.log" 2>&1 &
  done
  await "the history server" listens 10020
  await HDFS has_data_node
  await YARN has_node_manager
}
