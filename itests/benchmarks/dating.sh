# Dating, beside MCMCTree and BEAST. The script 'run' reads this file.

# Runs MCMCTree on a data set's control file, with some settings replaced.
measure_mcmctree() {
  local name=$1
  shift
  mkdir -p "$name" && cd "$name"
  cp -n --no-preserve=mode "$data/$name"/* .
  { cat "$data/$name/mcmctree.ctl"; printf '%s\n' "$@"; } >bench.ctl
  # Debian's build can abort while it writes its summary, after the last draw.
  rm -f mcmc.txt
  measure bash -c 'mcmctree bench.ctl || [ "$(wc -l <mcmc.txt)" -gt "$(sed -n "s/^ *nsample *= *//p" bench.ctl | tail -1)" ]'
  cd ..
}

fishes() {
  # Enough iterations for an ESS near Varve's 2000, so that the Hessian step weighs as it would for that result.
  local iterations=2000000 hessian ess approximate short exact
  measure_mcmctree fishes 'usedata = 3'
  hessian=$cpu
  measure_mcmctree fishes 'usedata = 2 out.BV' 'burnin = 20000' 'sampfreq = 100' "nsample = $((iterations / 100))"
  ess=$(Rscript "$here/ess.R" fishes/mcmc.txt)
  approximate=$(calc "$ess / ($hessian + $cpu)")
  echo "fishes, MCMCTree approximate: ESS $ess in $cpu + $hessian CPU s, $approximate per s"
  local sampling=$cpu
  # The exact mode is too slow to converge: its iterations are timed, and credited with the approximate mode's ESS.
  measure_mcmctree fishes 'burnin = 0' 'sampfreq = 1' 'nsample = 20'
  short=$cpu
  measure_mcmctree fishes 'burnin = 0' 'sampfreq = 1' 'nsample = 70'
  exact=$(calc "$ess / $iterations / (($cpu - $short) / 50)")
  echo "fishes, MCMCTree exact: $exact per s, at the approximate mode's ESS per iteration"
  measure_varve date "$data/fishes/mcmctree.ctl" --ess 2000
  echo "fishes, Varve exact: $speed per s, $cpu CPU s, $memory MB; $(calc "$speed / $approximate") times approximate, $(calc "$speed / $exact") times exact"
  { cat "$data/fishes/mcmctree.ctl"; echo 'usedata = 2 out.BV'; } >fishes/given.ctl
  measure_varve date fishes/given.ctl --ess 2000
  echo "fishes, Varve on the same Hessian: $speed per s; $(calc "$speed / ($ess / $sampling)") times MCMCTree without its Hessian step"
}

apes() {
  local ess peer target
  measure_mcmctree apes 'nsample = 5000'
  ess=$(Rscript "$here/ess.R" apes/mcmc.txt)
  peer=$(calc "$ess / $cpu")
  echo "apes, MCMCTree exact: ESS $ess in $cpu CPU s, $peer per s"
  for target in 2000 10000; do
    measure_varve date "$data/apes/mcmctree.ctl" --ess $target
    echo "apes, Varve exact at --ess $target: $speed per s, $cpu CPU s, $memory MB; $(calc "$speed / $peer") times MCMCTree"
  done
}

cichlids() {
  measure_varve date "$data/cichlids/analysis.toml"
  echo "cichlids, Varve exact, to the default stopping rule: $cpu CPU s, $wall s, $memory MB"
}

priors() {
  measure_varve priors "$data/turtles/analysis.toml"
  echo "turtles, effective priors: $wall s, $cpu CPU s"
}

crossvalidation() {
  measure_varve date "$root/examples/turtles/analysis.toml"
  local one_cpu=$cpu one_wall=$wall
  measure_varve crossvalidate "$root/examples/turtles/analysis.toml"
  echo "turtle example: date $one_cpu CPU s, crossvalidate $cpu CPU s; $(calc "$cpu / $one_cpu") times in CPU, $(calc "$wall / $one_wall") times on the clock"
}

clocks() {
  local clock
  for clock in strict lognormal autocorrelated; do
    printf 'base = "%s"\ntree = "%s"\nmodel.clock = "%s"\n' "$data"/fishes/{analysis.toml,topology.nwk} $clock >$clock.toml
  done
  measure_varve date lognormal.toml
  local one=$cpu
  measure_varve evidence strict.toml lognormal.toml autocorrelated.toml
  echo "fishes: date $one CPU s, evidence for three clocks $cpu CPU s; $(calc "$cpu / $one") times"
}

# BEAST's file is imported, so that both programs have one model. BEAST is not charged for its burn-in, a fifth of its steps.
beast() {
  local fishes=$data/fishes ess peer
  "$varve" simulate "$fishes/analysis.toml" --set "tree=$fishes/topology.nwk" --sites 1 --seed 1 --out start >/dev/null 2>&1
  "$here/beast-xml" "$fishes/alignment.phy" "$fishes/fossils.csv" start/times.nwk "${BEAST_STEPS:-5000000}" >fishes.xml
  measure beast2-mcmc -beagle -beagle_SSE -threads 1 -seed 1 fishes.xml
  grep -m1 'Using BEAGLE' "$work/output"
  grep -v '^#' beast.log | awk '{ row[NR] = $0 } END { print row[1]; for (i = int(NR / 5); i <= NR; i++) print row[i] }' >kept.log
  ess=$(Rscript "$here/ess.R" kept.log)
  peer=$(calc "$ess / (0.8 * $cpu)")
  echo "fishes, topology inferred, BEAST: ESS $ess in $cpu CPU s, $peer per s"
  "$varve" import fishes.xml --out imported >/dev/null 2>&1
  measure_varve date imported/analysis.toml
  echo "fishes, topology inferred, Varve: $speed per s, $cpu CPU s, $memory MB; $(calc "$speed / $peer") times BEAST"
  Rscript "$here/agreement.R" kept.log "$work"/run/chain-*.log
}

# Sets 'earlier' to the launcher of the first release, which is built from its commit unless RELEASED names it.
build_released() {
  earlier=${RELEASED:-$work/released/varve}
  if [ ! -x "$earlier" ]; then
    mkdir released && git -C "$root" archive 2ab16f7 | tar -x -C released
    (cd released && mvn -B -q -DskipTests package >"$work/output" 2>&1)
  fi
  "$earlier" --version >/dev/null
}

released() {
  local before study
  build_released
  for study in 'fishes/mcmctree.ctl --ess 2000' 'cichlids/analysis.toml'; do
    read -r -a words <<<"$study"
    varve=$earlier measure_varve date "$data/${words[0]}" "${words[@]:1}"
    before=("$speed" "$cpu")
    measure_varve date "$data/${words[0]}" "${words[@]:1}"
    echo "${study%%/*}: $speed per s in $cpu CPU s, and the first release ${before[0]} in ${before[1]}; $(calc "$speed / ${before[0]}") times its speed"
  done
}
