package example;

import de.learnlib.algorithm.ttt.dfa.TTTLearnerDFABuilder;
import de.learnlib.algorithm.ttt.mealy.TTTLearnerMealyBuilder;
import de.learnlib.algorithm.ttt.moore.TTTLearnerMooreBuilder;
import de.learnlib.oracle.equivalence.DFASimulatorEQOracle;
import de.learnlib.oracle.equivalence.MealySimulatorEQOracle;
import de.learnlib.oracle.equivalence.MooreSimulatorEQOracle;
import de.learnlib.oracle.membership.DFASimulatorOracle;
import de.learnlib.oracle.membership.MealySimulatorOracle;
import de.learnlib.oracle.membership.MooreSimulatorOracle;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import java.util.function.Supplier;
import net.automatalib.alphabet.Alphabet;
import net.automatalib.automaton.Automaton;
import net.automatalib.automaton.transducer.impl.CompactMoore;
import net.automatalib.exception.FormatException;
import net.automatalib.serialization.dot.DOTParsers;
import net.automatalib.serialization.dot.GraphDOT;

/**
 * LearnLib with no teacher of ours: it reads a machine from DOT, and TTT learns it from LearnLib's
 * own simulator. This is what "fallible run" is timed against, and it shows that each program reads
 * the other's files. The result goes to standard output, and the times to standard error.
 */
public final class Simulation {
  private Simulation() {}

  public static void main(String[] args) throws IOException, FormatException {
    if (args.length != 3) {
      System.err.println("usage: java -cp ttt.jar example.Simulation dfa|mealy|moore FILE.dot RUNS");
      System.exit(2);
    }
    File file = new File(args[1]);
    int runs = Integer.parseInt(args[2]);
    switch (args[0]) {
      case "dfa" -> dfa(file, runs);
      case "mealy" -> mealy(file, runs);
      case "moore" -> moore(file, runs);
      default -> throw new IllegalArgumentException("there is no kind of machine " + args[0]);
    }
  }

  private static void dfa(File file, int runs) throws IOException, FormatException {
    var target = DOTParsers.dfa().readModel(file);
    var ttt = new TTTLearnerDFABuilder<String>().withAlphabet(target.alphabet).withOracle(new DFASimulatorOracle<>(target.model));
    time(runs, target.alphabet, () -> Main.refine(ttt.create(), new DFASimulatorEQOracle<>(target.model), target.alphabet));
  }

  private static void mealy(File file, int runs) throws IOException, FormatException {
    var target = DOTParsers.mealy().readModel(file);
    var ttt = new TTTLearnerMealyBuilder<String, String>().withAlphabet(target.alphabet).withOracle(new MealySimulatorOracle<>(target.model));
    time(runs, target.alphabet, () -> Main.refine(ttt.create(), new MealySimulatorEQOracle<>(target.model), target.alphabet));
  }

  /** A state is labelled "name|output", as AALpy has it. LearnLib's default is a slash. */
  private static void moore(File file, int runs) throws IOException, FormatException {
    var parser = DOTParsers.moore(new CompactMoore.Creator<String, String>(), node -> node.get("label").split("\\|", 2)[1], DOTParsers.DEFAULT_EDGE_PARSER);
    var target = parser.readModel(file);
    var ttt = new TTTLearnerMooreBuilder<String, String>().withAlphabet(target.alphabet).withOracle(new MooreSimulatorOracle<>(target.model));
    time(runs, target.alphabet, () -> Main.refine(ttt.create(), new MooreSimulatorEQOracle<>(target.model), target.alphabet));
  }

  /** Prints the CPU and wall seconds of each run. The collector's and the compiler's threads go free. */
  private static void time(int runs, Alphabet<String> alphabet, Supplier<? extends Automaton<?, String, ?>> learn) throws IOException {
    var threads = ManagementFactory.getThreadMXBean();
    Automaton<?, String, ?> learned = null;
    for (int run = 0; run < runs; run++) {
      long cpu = threads.getCurrentThreadCpuTime();
      long wall = System.nanoTime();
      learned = learn.get();
      System.err.printf(Locale.ROOT, "%.4f %.4f%n", (threads.getCurrentThreadCpuTime() - cpu) / 1e9, (System.nanoTime() - wall) / 1e9);
    }
    GraphDOT.write(learned, alphabet, System.out);
  }
}
