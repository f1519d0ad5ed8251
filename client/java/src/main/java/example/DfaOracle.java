package example;

import de.learnlib.oracle.EquivalenceOracle.DFAEquivalenceOracle;
import de.learnlib.oracle.MembershipOracle.DFAMembershipOracle;
import de.learnlib.query.DefaultQuery;
import de.learnlib.query.Query;
import fallible.v1.Automaton;
import fallible.v1.Hypothesis;
import fallible.v1.MembershipResponse;
import fallible.v1.State;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.automatalib.automaton.fsa.DFA;
import net.automatalib.word.Word;

/** A lesson on a DFA as both of LearnLib's oracles. */
final class DfaOracle implements DFAMembershipOracle<Integer>, DFAEquivalenceOracle<Integer> {
  private final Lesson lesson;
  private final Map<Word<Integer>, Boolean> labels = new HashMap<>();

  DfaOracle(Lesson lesson) {
    this.lesson = lesson;
  }

  @Override
  public void processQueries(Collection<? extends Query<Integer, Boolean>> queries) {
    List<Word<Integer>> fresh = queries.stream().map(Query::getInput).filter(w -> !labels.containsKey(w)).toList();
    MembershipResponse reply = lesson.ask(fresh);
    for (int i = 0; i < fresh.size(); i++) {
      boolean label =
          switch (reply.getAnswers(i)) {
            case ANSWER_TRUE -> true;
            case ANSWER_FALSE -> false;
            case ANSWER_UNANSWERED -> throw new IllegalStateException("TTT needs every answer");
            case ANSWER_UNSPECIFIED, UNRECOGNIZED -> throw Lesson.unknown("an answer " + reply.getAnswersValue(i));
          };
      labels.put(fresh.get(i), label);
    }
    queries.forEach(query -> query.answer(labels.get(query.getInput())));
  }

  /** Returns null if the teacher says yes. A counterexample's label is known without asking. */
  @Override
  public DefaultQuery<Integer, Boolean> findCounterExample(DFA<?, Integer> dfa, Collection<? extends Integer> inputs) {
    Word<Integer> word =
        lesson.guess(Hypothesis.newBuilder().setAutomaton(encode(dfa))).map(Lesson::counterexample).orElse(null);
    if (word == null) {
      return null;
    }
    labels.put(word, !dfa.accepts(word));
    return new DefaultQuery<>(word, labels.get(word));
  }

  private <S> Automaton encode(DFA<S, Integer> dfa) {
    return lesson.encode(dfa, state -> State.newBuilder().setAccepting(dfa.isAccepting(state)));
  }
}
