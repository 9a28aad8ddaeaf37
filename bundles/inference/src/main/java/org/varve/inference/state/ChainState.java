package org.varve.inference.state;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Clocks;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.RateDensity;
import org.varve.api.sampling.Draw;
import org.varve.phylo.Topology;

/**
 * Where a chain is: a topology, an age for every node and tip, the log length of every branch on every clock, and the
 * parameters' coordinates. The rest is derived. Lengths, not rates, are the state, so that ages can move without the
 * likelihood. A length of 0 is minus infinity. Moves write only through the methods here, which note what changed.
 *
 * <p>An unrooted tree hangs from one tip: that is the root's left child, with the length 0, and the right child carries
 * the length of their edge.
 */
public final class ChainState {
    public final Model model;
    public final ParameterSpace space;
    public final Journal journal;
    public final Changes changes;
    public final MutableTree tree;
    public final Placement placement;
    public final DatedTips tips;
    public final Affinities affinities;

    /** Null unless this is the core of a tree with fossils that have no characters. */
    public final @Nullable WholeTree whole;

    public final double[] ages;

    /** By clock and node. The root's have no meaning. */
    public final double[][] logLengths;

    public final double[] coordinates;
    public final double[] logDurations;
    public final double[] values;

    /** The exact log likelihood of each partition, where a chain follows it. */
    public final double[] logLikelihoods;

    /** The power of the likelihood in this state's target, by which guided moves are softened. */
    public double likelihoodPower = 1;

    /** The node at which a tour of the tree now stops, or -1. */
    public int stop = -1;

    private final boolean dated;
    private final int treePriorParameters;

    /** By clock: the index of its mean rate among the values, and then those of its other parameters. */
    private final int[][] clockValues;

    private final int[] clockOfCoordinate;
    private final double[] logMeanRates;
    private final @Nullable RateDensity[] rateDensities;
    private final RateDensity.Fork fork = new RateDensity.Fork();
    private final IndexSet staleClocks;
    private boolean relaxed;
    private boolean correlated;

    /** The position is copied. It must be one that {@link #moveTo} takes. */
    public ChainState(Model model, ParameterSpace space, Position position) {
        this(model, space, position, new Journal());
    }

    ChainState(Model model, ParameterSpace space, Position position, Journal journal) {
        this.journal = journal;
        this.model = model;
        this.space = space;
        dated = model.isDated();
        int nodes = model.topology().nodes();
        changes = new Changes(nodes, space.count());
        tree = new MutableTree(model.tips(), journal, changes);
        placement = new Placement(model, tree, journal);
        tips = new DatedTips(model, tree);
        Embedding embedding = Embedding.of(model).orElse(null);
        affinities = new Affinities(model, embedding == null ? List.of() : embedding.affinities(), tree, journal);
        ages = new double[nodes];
        logLengths = new double[model.clockCount()][nodes];
        coordinates = new double[space.coordinateCount()];
        logDurations = new double[nodes];
        values = new double[space.valueCount()];
        logLikelihoods = new double[model.partitions().size()];
        treePriorParameters = dated ? model.chronology().parameters().size() : 0;
        Clocks clocks = model.clocks();
        List<ModelParameter> ofClocks = clocks == null ? List.of() : clocks.allParameters();
        clockValues = new int[clocks == null ? 0 : clocks.count()][];
        Arrays.setAll(clockValues, clock -> space.valuesOf(ofClocks, clock));
        clockOfCoordinate = new int[coordinates.length];
        Arrays.fill(clockOfCoordinate, -1);
        for (int parameter : space.indicesOf(ofClocks)) {
            int[] own = space.coordinatesOf(parameter);
            IntStream.range(0, own.length).forEach(clock -> clockOfCoordinate[own[clock]] = clock);
        }
        logMeanRates = new double[clockValues.length];
        rateDensities = new RateDensity[clockValues.length];
        staleClocks = new IndexSet(clockValues.length);
        whole = embedding == null ? null : new WholeTree(this, embedding, requireNonNull(position.whole()));
        moveTo(position);
    }

    /** Goes to a position at which the ages are in order, and every calibration has a node. */
    public void moveTo(Position position) {
        for (int node = tree.tips; node < tree.nodes(); node++) {
            tree.adopt(
                    node, position.children()[2 * (node - tree.tips)], position.children()[2 * (node - tree.tips) + 1]);
        }
        tree.attach(position.root(), -1);
        tree.reorder();
        System.arraycopy(position.ages(), 0, ages, 0, ages.length);
        for (int clock = 0; clock < logLengths.length; clock++) {
            System.arraycopy(position.logLengths()[clock], 0, logLengths[clock], 0, ages.length);
        }
        System.arraycopy(position.coordinates(), 0, coordinates, 0, coordinates.length);
        if (!placement.reset()) {
            throw new IllegalArgumentException("a calibration is on the stem of the root");
        }
        if (!affinities.follow()) {
            throw new IllegalArgumentException("a fossil is outside its clade");
        }
        tips.reset(ages);
        if (whole != null) {
            whole.moveTo(requireNonNull(position.whole()));
        }
        refresh();
    }

    public Position position() {
        int[] children = new int[2 * (tree.tips - 1)];
        Arrays.setAll(children, i -> (i % 2 == 0 ? tree.left : tree.right)[tree.tips + i / 2]);
        return new Position(
                children,
                tree.root(),
                ages.clone(),
                Arrays.stream(logLengths).map(double[]::clone).toArray(double[][]::new),
                coordinates.clone(),
                whole == null ? null : whole.state.position());
    }

    /** Derives the values and the durations from scratch. Nothing before it can be undone. */
    public void refresh() {
        changes.clear();
        for (int parameter = 0; parameter < space.count(); parameter++) {
            if (!space.updateValues(parameter, coordinates, values, journal)) {
                throw new IllegalStateException(space.parameter(parameter).name() + " is beyond the range of numbers.");
            }
        }
        for (int branch = 0; dated && branch < ages.length; branch++) {
            logDurations[branch] = branch == tree.root() ? 0 : Math.log(duration(branch));
        }
        for (int clock = 0; clock < clockValues.length; clock++) {
            bindClock(clock);
        }
        if (whole != null) {
            whole.refresh();
        }
        journal.commit();
        changes.clear();
    }

    /** Whether branches have rates of their own. */
    public boolean isRelaxed() {
        return relaxed;
    }

    /** Whether lengths are part of the state. Under a strict clock they follow from the ages. */
    public boolean hasFreeLengths() {
        return relaxed || !dated;
    }

    public double duration(int branch) {
        return ages[tree.parent[branch]] - ages[branch];
    }

    /** The age of an internal node's older child. */
    public double floor(int node) {
        return Math.max(ages[tree.left[node]], ages[tree.right[node]]);
    }

    public double length(int clock, int branch) {
        return Math.exp(logLengths[clock][branch]);
    }

    public double logRate(int clock, int branch) {
        return branch == tree.root() ? logMeanRates[clock] : logLengths[clock][branch] - logDurations[branch];
    }

    /** Whether a branch has a length to move: the root and a sampled ancestor have none, and an unrooted tree's first tip shares its sibling's. */
    public boolean hasLength(int branch) {
        return branch != tree.root() && (dated ? !tips.isAncestor(branch) : branch != tree.left[tree.root()]);
    }

    public RateDensity rateDensity(int clock) {
        return requireNonNull(rateDensities[clock]);
    }

    /** The density of the log rates below a node. */
    public double logRateDensity(int clock, int node) {
        return tips.isPinned(node)
                ? rateDensity(clock).logDensityOfLeft(fork(clock, node))
                : rateDensity(clock).logDensity(fork(clock, node));
    }

    /** The branches at a node, in an object that the next call overwrites. Below a sampled ancestor, the one branch is on both sides. */
    public RateDensity.Fork fork(int clock, int node) {
        int left = tips.firstLineage(node);
        int right = tips.isPinned(node) ? left : tree.right[node];
        if (correlated) {
            fork.logRateAbove = logRate(clock, node);
            fork.durationAbove = node == tree.root() ? 0 : duration(node);
        }
        fork.leftDuration = ages[node] - ages[left];
        fork.rightDuration = ages[node] - ages[right];
        fork.left = logLengths[clock][left] - logDurations[left];
        fork.right = logLengths[clock][right] - logDurations[right];
        return fork;
    }

    /** Sets the age of a node, and of any that are tied to it. {@link #deriveDurations} must follow. */
    public void setAge(int owner, double age) {
        int node = owner;
        do {
            journal.set(ages, node, age);
            changes.nodes.add(node);
            changes.stretched.add(node);
            if (!tree.isTip(node)) {
                changes.stretched.add(tree.left[node]);
                changes.stretched.add(tree.right[node]);
            }
            node = placement.nextTied[node];
        } while (node != owner);
        if (changes.focus < 0) {
            changes.focus = tree.isTip(owner) ? tree.parent[owner] : owner;
        }
    }

    /** Sets the age of a fossil, of the others of its site, and of the nodes at which any of them are ancestors. */
    public void setTipAge(int tip, double age) {
        int member = tip;
        do {
            setAge(member, age);
            if (tips.isAncestor(member)) {
                setAge(tree.parent[member], age);
            }
            member = tips.nextOfSite[member];
        } while (member != tip);
    }

    /** Says whether a fossil is a sampled ancestor. Its parent's age must be made to agree. */
    public void setAncestor(int tip, boolean ancestor) {
        journal.set(tips.ancestors, 0, tips.ancestors[0] - tips.ancestral[tip] + (ancestor ? 1 : 0));
        journal.set(tips.ancestral, tip, ancestor ? 1 : 0);
        changes.nodes.add(tip);
        changes.nodes.add(tree.parent[tip]);
        changes.stretched.add(tip);
    }

    private boolean isInOrder(int branch) {
        return tips.isAncestor(branch)
                ? duration(branch) == 0 && !tips.isAncestor(tree.sibling(branch))
                : duration(branch) > 0 && duration(branch) < Double.MAX_VALUE;
    }

    /**
     * Follows changes of ages or of the topology. Under a relaxed clock, either the rates stay or the lengths do. False if
     * the ages are out of order.
     */
    public boolean deriveDurations(boolean keepRates) {
        IndexSet stretched = changes.stretched;
        int root = tree.root();
        for (int i = 0; dated && i < stretched.size(); i++) {
            int branch = stretched.get(i);
            if (branch != root && !isInOrder(branch)) {
                return false;
            }
        }
        changes.onClocks(0, logLengths.length - 1);
        for (int i = 0; logLengths.length > 0 && i < stretched.size(); i++) {
            int branch = stretched.get(i);
            noteRate(branch);
            if (!dated) {
                changes.lengths.add(branch);
            } else if (branch != root) {
                double stretch = journal.replace(logDurations, branch, Math.log(duration(branch)));
                boolean derived = !relaxed || tips.isAncestor(branch);
                for (int clock = 0; (keepRates || derived) && clock < logLengths.length; clock++) {
                    journal.set(
                            logLengths[clock],
                            branch,
                            !derived
                                    ? logLengths[clock][branch] + stretch
                                    : logMeanRates[clock] + logDurations[branch]);
                    changes.lengths.add(branch);
                }
            }
        }
        stretched.clear();
        return true;
    }

    /** A branch's rate is in its parent's term and, if rates are inherited, in its own. */
    private void noteRate(int branch) {
        if (relaxed && branch != tree.root()) {
            changes.forks.add(tree.parent[branch]);
        }
        if (correlated && !tree.isTip(branch)) {
            changes.forks.add(branch);
        }
    }

    public void setLogLength(int clock, int branch, double logLength) {
        journal.set(logLengths[clock], branch, logLength);
        changes.lengths.add(branch);
        changes.onClocks(clock, clock);
        noteRate(branch);
        if (changes.focus < 0) {
            changes.focus = tree.parent[branch];
        }
    }

    /** {@link #deriveParameters} must follow. */
    public void setCoordinate(int coordinate, double value) {
        journal.set(coordinates, coordinate, value);
        changes.parameters.add(space.parameterAt(coordinate));
        if (clockOfCoordinate[coordinate] >= 0) {
            staleClocks.add(clockOfCoordinate[coordinate]);
        }
    }

    /** Follows changes of coordinates. False if a value is out of range. */
    public boolean deriveParameters() {
        boolean inRange = true;
        for (int i = 0; inRange && i < changes.parameters.size(); i++) {
            inRange = space.updateValues(changes.parameters.get(i), coordinates, values, journal);
            changes.treePrior |= changes.parameters.get(i) < treePriorParameters;
        }
        for (int i = 0; inRange && i < staleClocks.size(); i++) {
            bindClock(staleClocks.get(i));
        }
        staleClocks.clear();
        return inRange;
    }

    private void bindClock(int clock) {
        int[] indices = clockValues[clock];
        double[] own = new double[indices.length - 1];
        for (int i = 0; i < own.length; i++) {
            own[i] = values[indices[i + 1]];
        }
        RateDensity density = requireNonNull(model.clocks())
                .model()
                .density(values[indices[0]], own)
                .orElse(null);
        journal.set(rateDensities, clock, density);
        journal.set(logMeanRates, clock, Math.log(values[indices[0]]));
        relaxed = density != null;
        correlated = density != null && density.dependsOnBranchAbove();
        changes.onClocks(clock, clock);
        for (int node = relaxed ? tree.tips : 0; node < ages.length; node++) {
            if (relaxed) {
                changes.forks.add(node);
            } else if (node != tree.root()) {
                setLogLength(clock, node, logMeanRates[clock] + logDurations[node]);
            }
        }
    }

    /** The state with its nodes numbered as a {@link Topology} has them. */
    public Draw draw(double logPrior, double logLikelihood, double logReference) {
        double[][] lengths = new double[logLengths.length][ages.length];
        for (int clock = 0; clock < lengths.length; clock++) {
            for (int node = 0; node < ages.length; node++) {
                lengths[clock][node] = length(clock, node);
            }
        }
        return draw(lengths, values.clone(), logPrior, logLikelihood, logReference);
    }

    /** Gives the nodes of a tree without fossils the numbers that they have in the topology which is returned. */
    public Topology renumber() {
        Draw own = draw(logLengths, values, 0, 0, 0);
        moveTo(Position.of(own.topology(), own.ages(), own.lengths(), coordinates));
        return own.topology();
    }

    /** The keys of the clades by their living taxa alone, which no wandering fossil changes. */
    public long[] livingKeys() {
        return tree.cladeKeys(tip -> !tips.isFossil(tip));
    }

    public BitSet livingBelow(int node) {
        return tree.taxaBelow(node).stream()
                .filter(tip -> !tips.isFossil(tip))
                .collect(BitSet::new, BitSet::set, BitSet::or);
    }

    /** A draw of this state, with any fossils that hang from it. */
    public Draw ofAllTaxa(Draw own) {
        return whole == null ? own : whole.around(own);
    }

    Draw draw(double[][] byNode, double[] drawn, double logPrior, double logLikelihood, double logReference) {
        int[] numbers = new int[ages.length];
        int[][] children = new int[2][tree.tips - 1];
        double[] numberedAges = new double[ages.length];
        double[][] lengths = new double[byNode.length][ages.length];
        boolean fixed = model.hasFixedNodes();
        int forks = 0;
        for (int node : tree.order) {
            numbers[node] = fixed || tree.isTip(node) ? node : tree.tips + forks;
            if (!tree.isTip(node)) {
                children[0][forks] = numbers[tree.left[node]];
                children[1][forks++] = numbers[tree.right[node]];
            }
            numberedAges[numbers[node]] = ages[node];
            for (int clock = 0; clock < lengths.length && node != tree.root(); clock++) {
                lengths[clock][numbers[node]] = byNode[clock][node];
            }
        }
        return new Draw(
                fixed ? model.topology() : new Topology(model.taxa(), children[0], children[1]),
                numberedAges,
                lengths,
                drawn,
                logPrior,
                logLikelihood,
                logReference);
    }
}
