# The kernel, the start, threads and large problems. The script 'run' reads this file.

# Runs a class of this module with the launcher's own settings, after any more options for the JVM.
jvm() {
  if [ ! -f "$work/classpath" ]; then
    (cd "$root" && mvn -B -q -Dquick -DskipTests -pl itests/benchmarks -am package dependency:build-classpath -Dmdep.outputFile=target/classpath)
    cp "$here/target/classpath" "$work/classpath"
  fi
  java $1 --add-modules jdk.incubator.vector -Djdk.incubator.vector.VECTOR_ACCESS_OOB_CHECK=0 -XX:+UseSerialGC \
    -XX:FreqInlineSize=150 -XX:InlineSmallCode=1000 -Djava.library.path="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}/usr/lib/$(uname -m)-linux-gnu/jni" -Dvarve.root="$root" \
    -cp "$here/target/classes:$(cat "$work/classpath")" "${@:2}" 2>&1
}

jmh() { jvm "$1" org.openjdk.jmh.Main -foe true "${@:2}" | sed -n '/ MB held/p; /Exception/p; /^Benchmark /,$p'; }

kernel() {
  local times=org.varve.likelihood.vector.KernelTimes narrower
  jvm '' $times {fishes,cichlids}:{4,1}:lghbp primates:{4,5}:lghbp luca:{4,1}:lghbp luca:{C20,PMSF}:lgh
  for narrower in -XX:UseAVX=2 -XX:MaxVectorSize=16; do
    echo "With $narrower:"
    jvm "$narrower" $times {fishes,cichlids,primates,luca}:4:l
  done
}

startup() {
  local words repeat
  for words in --help "check $root/examples/turtles/analysis.toml"; do
    echo "varve ${words%% *}: $(for repeat in $(seq 9); do measure "$varve" $words && echo "$wall"; done | median) s"
  done
}

# Writes a simulated analysis: simulated FOLDER TAXA SITES PARTITIONS CALIBRATIONS [RATE ALPHA]. Each bound is a tenth off the true age.
simulated() {
  local part
  "$varve" simulate --taxa "$2" --sites "$3" --root-age 100 --rate "${6:-0.003}" --clock lognormal --sigma 0.3 --seed 1 --out "$1" \
    --model "GTR{1.5,4,1.1,0.9,6}+F{0.3,0.2,0.2,0.3}+G4{${7:-0.5}}" >/dev/null 2>&1
  "$varve" trees summarize "$1/times.nwk" --out "$1/truth" >/dev/null 2>&1
  awk -F '\t' -v every=$((($2 - 1) / $5)) -v count="$5" '
    NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; print "clade\ttaxa\tmin\tmax\nroot\t\t90\t110" }
    NR > 2 && (NR - 2) % every == 0 && ++n < count { print "c" n "\t" $at["taxa"] "\t" 0.9 * $at["mean"] "\t" 1.1 * $at["mean"] }' \
    "$1/truth/nodes.tsv" >"$1/fossils.tsv"
  {
    echo 'begin sets;'
    for part in $(seq "$4"); do echo "charset p$part = $part-.\\$4;"; done
    echo 'end;'
  } >>"$1/alignment.nex"
  printf '%s\n' "alignment = 'alignment.nex'" "tree = 'times.nwk'" "calibrations = 'fossils.tsv'" "model.partitions = 'charsets'" >"$1/analysis.toml"
}

# With one thread the JVM still compiles on another core, unless it is given only one, as a cluster would do.
threads() {
  local analysis one confined
  printf '#!/bin/sh\nexec taskset -c %s "%s" "$@"\n' "$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')" "$varve" >confined
  chmod +x confined
  for analysis in cichlids/analysis.toml primates-330/multiplicative.ctl; do
    varve=./confined measure_varve date "$data/$analysis" --threads 1
    confined=$wall
    measure_varve date "$data/$analysis" --threads 1
    one=$wall
    measure_varve date "$data/$analysis" --threads 2
    echo "$analysis: $wall s on two threads; $(calc "$one / $wall") times as fast as one thread, and $(calc "$confined / $wall") times one core"
  done
}

chain_threads() {
  simulated wide 200 20000 1 5
  simulated long 40 400000 1 5
  jmh '' ChainBenchmark -p analysis="$work/wide,$work/long" -p threads=1,2
}

growth() {
  simulated base 100 4000 4 5
  simulated taxa 1000 4000 4 5
  simulated sites 100 40000 4 5
  simulated partitions 100 4000 40 5
  simulated calibrations 100 4000 4 50
  jmh '' ChainBenchmark -p "analysis=$(printf "$work/%s," base taxa sites partitions)$work/calibrations"
}

large() {
  simulated large 1000 20000 1 20
  repeats=1 measure_varve date large/analysis.toml
  echo "1,000 taxa and 20,000 sites, to the default stopping rule: $cpu CPU s, $wall s, $memory MB; $(coverage large)"
}

# How many of the last run's intervals hold a simulation's true ages. A node is known by the sum of the square roots of its taxa's numbers.
coverage() {
  awk -F '\t' 'FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
    { key = 0; for (i = split($at["taxa"], names, ","); i > 0; i--) key += sqrt(substr(names[i], 2)); key = sprintf("%.6f", key) }
    FILENAME == ARGV[1] { truth[key] = $at["mean"]; next }
    { n++; held += $at["hpd_low"] <= truth[key] && truth[key] <= $at["hpd_high"] }
    END { print held " of " n " intervals hold the true age" }' "$1/truth/nodes.tsv" "$work/run/ages.tsv"
}

# BEAGLE's resource 1, or another in RESOURCE, beside all the cores. A build of BEAGLE that has a GPU's plug-in must be on LD_LIBRARY_PATH.
gpu() {
  local backend=beagle:${RESOURCE:-1} study
  if ! "$varve" providers LikelihoodBackend 2>&1 | grep "^$backend "; then
    echo "There is no $backend here."
    return
  fi
  for study in luca/exact.ctl 'luca/exact.ctl substitution=LG+C20+G4' cichlids/analysis.toml 'cichlids/analysis.toml model.partitions=files' primates-330/multiplicative.ctl; do
    jvm '' org.varve.benchmarks.DeviceTimes "$backend" "$data"/$study
  done
  simulated sequences 100 100000 1 5
  jvm '' org.varve.benchmarks.DeviceTimes "$backend" sequences/analysis.toml
  for backend in java "$backend"; do
    rm -rf "$work/run"
    measure bash -c '"$@" || [ $? = 3 ]' - "$varve" date "$data/luca/exact.ctl" --seed 1 --backend "$backend" --max-time 100s --out "$work/run"
    echo "luca on $backend: $wall s, $cpu CPU s. $(grep -i -m1 '^\(not \)\?converged' "$work/output")"
  done
}
