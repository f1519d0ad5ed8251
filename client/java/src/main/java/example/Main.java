package example;

import de.learnlib.algorithm.LearningAlgorithm;
import de.learnlib.algorithm.ttt.dfa.TTTLearnerDFABuilder;
import de.learnlib.algorithm.ttt.mealy.TTTLearnerMealyBuilder;
import de.learnlib.oracle.EquivalenceOracle;
import de.learnlib.query.DefaultQuery;
import fallible.v1.Cost;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import net.automatalib.alphabet.Alphabet;

/** LearnLib's TTT learns a DFA or a Mealy machine from a fallible teacher. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    if (args.length < 1 || args.length > 2 || args[0].startsWith("-")) {
      System.err.println("usage: java -jar ttt.jar ADDRESS [CHALLENGE]");
      System.err.println("For a contest, set FALLIBLE_TICKET to the ticket's file.");
      System.exit(2);
    }
    try {
      ManagedChannel channel = Channels.open(args[0], System.getenv("FALLIBLE_TICKET"));
      try (Lesson lesson = new Lesson(channel, args.length > 1 ? args[1] : "")) {
        learn(lesson);
        System.out.println(summary(lesson));
      } finally {
        channel.shutdownNow();
      }
    } catch (IOException | IllegalStateException | StatusRuntimeException e) {
      System.err.println("ttt: " + e.getMessage());
      System.exit(1);
    }
  }

  /** Returns once the teacher has said yes. */
  static void learn(Lesson lesson) {
    var alphabet = lesson.alphabet();
    if (lesson.isMealy()) {
      var oracle = new MealyOracle(lesson);
      refine(new TTTLearnerMealyBuilder<Integer, String>().withAlphabet(alphabet).withOracle(oracle).create(), oracle, alphabet);
    } else {
      var oracle = new DfaOracle(lesson);
      refine(new TTTLearnerDFABuilder<Integer>().withAlphabet(alphabet).withOracle(oracle).create(), oracle, alphabet);
    }
  }

  /** Returns the hypothesis to which the oracle has no counterexample. */
  static <M, I, D> M refine(
      LearningAlgorithm<M, I, D> ttt, EquivalenceOracle<? super M, I, D> oracle, Alphabet<I> alphabet) {
    ttt.startLearning();
    DefaultQuery<I, D> counterexample;
    while ((counterexample = oracle.findCounterExample(ttt.getHypothesisModel(), alphabet)) != null) {
      ttt.refineHypothesis(counterexample);
    }
    return ttt.getHypothesisModel();
  }

  private static String summary(Lesson lesson) {
    Cost cost = lesson.cost();
    String asked =
        lesson.isMealy()
            ? cost.getResets() + " resets, " + cost.getSymbols() + " symbols"
            : cost.getMembership() + " membership";
    return (lesson.proved() ? "solved" : "tested") + ": " + asked + ", " + cost.getEquivalence() + " equivalence";
  }
}
