package example;

import de.learnlib.oracle.EquivalenceOracle.MealyEquivalenceOracle;
import de.learnlib.oracle.MembershipOracle.MealyMembershipOracle;
import de.learnlib.query.DefaultQuery;
import de.learnlib.query.Query;
import fallible.v1.Automaton;
import fallible.v1.Hypothesis;
import fallible.v1.State;
import fallible.v1.Trace;
import java.util.Collection;
import java.util.Iterator;
import net.automatalib.automaton.transducer.MealyMachine;
import net.automatalib.word.Word;

/** A lesson on a Mealy machine as both of LearnLib's oracles. The teacher charges for no prefix twice. */
final class MealyOracle implements MealyMembershipOracle<Integer, String>, MealyEquivalenceOracle<Integer, String> {
  private final Lesson lesson;

  MealyOracle(Lesson lesson) {
    this.lesson = lesson;
  }

  /** LearnLib wants the outputs on a query's suffix alone. */
  @Override
  public void processQueries(Collection<? extends Query<Integer, Word<String>>> queries) {
    Iterator<Trace> traces = lesson.ask(queries.stream().map(Query::getInput).toList()).getTracesList().iterator();
    queries.forEach(query -> query.answer(outputs(traces.next()).suffix(query.getSuffix().length())));
  }

  /** Returns null if the teacher says yes. A counterexample comes with its outputs. */
  @Override
  public DefaultQuery<Integer, Word<String>> findCounterExample(
      MealyMachine<?, Integer, ?, String> machine, Collection<? extends Integer> inputs) {
    return lesson
        .guess(Hypothesis.newBuilder().setMealy(encode(machine)))
        .map(reply -> new DefaultQuery<>(Word.epsilon(), Lesson.counterexample(reply), outputs(reply.getTrace())))
        .orElse(null);
  }

  private static Word<String> outputs(Trace trace) {
    if (trace.getUnansweredCount() > 0) {
      throw new IllegalStateException("TTT needs every answer");
    }
    return Word.fromList(trace.getOutputsList());
  }

  private <S> Automaton encode(MealyMachine<S, Integer, ?, String> machine) {
    return lesson.encode(
        machine,
        state -> State.newBuilder().addAllOutputs(lesson.alphabet().stream().map(a -> machine.getOutput(state, a)).toList()));
  }
}
