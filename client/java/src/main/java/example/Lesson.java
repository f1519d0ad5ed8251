package example;

import de.learnlib.oracle.EquivalenceOracle.DFAEquivalenceOracle;
import de.learnlib.oracle.MembershipOracle.DFAMembershipOracle;
import de.learnlib.query.DefaultQuery;
import de.learnlib.query.Query;
import fallible.v1.Answer;
import fallible.v1.Automaton;
import fallible.v1.Cost;
import fallible.v1.EQRequest;
import fallible.v1.EQResponse;
import fallible.v1.FinishLessonRequest;
import fallible.v1.Hypothesis;
import fallible.v1.Membership;
import fallible.v1.MembershipRequest;
import fallible.v1.OpenLessonRequest;
import fallible.v1.Outcome;
import fallible.v1.Rules;
import fallible.v1.State;
import fallible.v1.TeacherServiceGrpc;
import io.grpc.Channel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import net.automatalib.alphabet.Alphabet;
import net.automatalib.alphabet.impl.Alphabets;
import net.automatalib.automaton.fsa.DFA;
import net.automatalib.word.Word;

/** A lesson as both of LearnLib's oracles. A letter is its index in the teacher's alphabet. */
final class Lesson implements DFAMembershipOracle<Integer>, DFAEquivalenceOracle<Integer>, AutoCloseable {
  private final TeacherServiceGrpc.TeacherServiceBlockingStub teacher;
  private final String id;
  private final Rules rules;
  private final Map<Word<Integer>, Boolean> labels = new HashMap<>();
  private Cost cost = Cost.getDefaultInstance();

  /** Opens a lesson. The challenge's name may be empty if there is only one. */
  Lesson(Channel channel, String challenge) {
    teacher = TeacherServiceGrpc.newBlockingStub(channel);
    var request = OpenLessonRequest.newBuilder().setChallenge(challenge).setRequestId(UUID.randomUUID().toString());
    var lesson = teacher.openLesson(request.build()).getLesson();
    id = lesson.getId();
    rules = lesson.getRules();
    boolean honest =
        rules.getMembership() == Membership.MEMBERSHIP_MQ
            && rules.hasFalseCounterexampleBound()
            && rules.getFalseCounterexampleBound() == 0;
    if (!rules.getDomain().hasWords() || !rules.getEquivalence() || !honest) {
      close();
      throw new IllegalStateException("TTT needs a lesson on words, with honest MQ and EQ");
    }
  }

  Alphabet<Integer> alphabet() {
    return Alphabets.integers(0, rules.getDomain().getWords().getLettersCount() - 1);
  }

  Cost cost() {
    return cost;
  }

  @Override
  public void processQueries(Collection<? extends Query<Integer, Boolean>> queries) {
    List<Word<Integer>> fresh = queries.stream().map(Query::getInput).filter(w -> !labels.containsKey(w)).toList();
    for (int i = 0, batch = rules.getLimits().getBatch(); i < fresh.size(); i += batch) {
      ask(fresh.subList(i, Math.min(i + batch, fresh.size())));
    }
    queries.forEach(query -> query.answer(labels.get(query.getInput())));
  }

  private void ask(List<Word<Integer>> words) {
    var request = MembershipRequest.newBuilder().setLessonId(id);
    words.forEach(word -> request.addPointsBuilder().getWordBuilder().addAllLetters(word));
    var reply = teacher.mQ(request.build());
    for (int i = 0; i < words.size(); i++) {
      labels.put(words.get(i), reply.getAnswers(i) == Answer.ANSWER_TRUE);
    }
    cost = reply.getCost();
  }

  /** Returns null if the teacher says yes. A counterexample's label is known without asking. */
  @Override
  public DefaultQuery<Integer, Boolean> findCounterExample(DFA<?, Integer> dfa, Collection<? extends Integer> inputs) {
    EQResponse reply =
        teacher.eQ(
            EQRequest.newBuilder()
                .setLessonId(id)
                .setRequestId(Long.toString(cost.getEquivalence() + 1))
                .setHypothesis(Hypothesis.newBuilder().setAutomaton(encode(dfa)))
                .build());
    cost = reply.getCost();
    if (reply.getOutcome() == Outcome.OUTCOME_YES) {
      return null;
    } else if (reply.getOutcome() != Outcome.OUTCOME_NO) {
      throw new IllegalStateException("the teacher could not decide an equivalence query");
    }
    Word<Integer> word = Word.fromList(reply.getCounterexample().getWord().getLettersList());
    labels.put(word, !dfa.accepts(word));
    return new DefaultQuery<>(word, labels.get(word));
  }

  /** Numbers the states breadth first, since the teacher starts in state 0. */
  private <S> Automaton encode(DFA<S, Integer> dfa) {
    List<S> states = new ArrayList<>(List.of(dfa.getInitialState()));
    Map<S, Integer> numbers = new HashMap<>(Map.of(states.get(0), 0));
    var automaton = Automaton.newBuilder();
    for (int q = 0; q < states.size(); q++) {
      State.Builder state = automaton.addStatesBuilder().setAccepting(dfa.isAccepting(states.get(q)));
      for (int letter : alphabet()) {
        S next = dfa.getSuccessor(states.get(q), letter);
        if (numbers.putIfAbsent(next, states.size()) == null) {
          states.add(next);
        }
        state.addNext(numbers.get(next));
      }
    }
    return automaton.build();
  }

  /** Gives the lesson up, unless it has ended. */
  @Override
  public void close() {
    teacher.finishLesson(FinishLessonRequest.newBuilder().setLessonId(id).build());
  }
}
