package example;

import de.learnlib.algorithm.ttt.dfa.TTTLearnerDFA;
import de.learnlib.algorithm.ttt.dfa.TTTLearnerDFABuilder;
import de.learnlib.query.DefaultQuery;
import fallible.v1.Cost;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import java.io.IOException;

/** LearnLib's TTT learns an automaton from a fallible teacher. */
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
        Cost cost = lesson.cost();
        System.out.printf(
            "solved: %d membership, %d equivalence%n", cost.getMembership(), cost.getEquivalence());
      } finally {
        channel.shutdownNow();
      }
    } catch (IOException | IllegalStateException | StatusRuntimeException e) {
      System.err.println("ttt: " + e.getMessage());
      System.exit(1);
    }
  }

  /** Returns once the teacher has said yes. */
  private static void learn(Lesson lesson) {
    TTTLearnerDFA<Integer> ttt =
        new TTTLearnerDFABuilder<Integer>().withAlphabet(lesson.alphabet()).withOracle(lesson).create();
    ttt.startLearning();
    DefaultQuery<Integer, Boolean> counterexample;
    while ((counterexample = lesson.findCounterExample(ttt.getHypothesisModel(), lesson.alphabet())) != null) {
      ttt.refineHypothesis(counterexample);
    }
  }
}
