package example;

import fallible.v1.Automaton;
import fallible.v1.Cost;
import fallible.v1.Domain;
import fallible.v1.EQRequest;
import fallible.v1.EQResponse;
import fallible.v1.FinishLessonRequest;
import fallible.v1.Hypothesis;
import fallible.v1.Membership;
import fallible.v1.MembershipRequest;
import fallible.v1.MembershipResponse;
import fallible.v1.OpenLessonRequest;
import fallible.v1.Outcome;
import fallible.v1.Rules;
import fallible.v1.State;
import fallible.v1.TeacherServiceGrpc;
import io.grpc.Channel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import net.automatalib.alphabet.Alphabet;
import net.automatalib.alphabet.impl.Alphabets;
import net.automatalib.automaton.simple.SimpleDeterministicAutomaton;
import net.automatalib.word.Word;

/** A lesson on a DFA or a Mealy machine. A letter is its index in the teacher's alphabet. */
final class Lesson implements AutoCloseable {
  private final TeacherServiceGrpc.TeacherServiceBlockingStub teacher;
  private final String id;
  private final Rules rules;
  private Cost cost = Cost.getDefaultInstance();
  private boolean proved;

  /** Opens a lesson. The challenge's name may be empty if there is only one. */
  Lesson(Channel channel, String challenge) {
    teacher = TeacherServiceGrpc.newBlockingStub(channel);
    var request = OpenLessonRequest.newBuilder().setChallenge(challenge).setRequestId(UUID.randomUUID().toString());
    var lesson = teacher.openLesson(request.build()).getLesson();
    id = lesson.getId();
    rules = lesson.getRules();
    if (rules.getDomain().getKindCase() == Domain.KindCase.KIND_NOT_SET) {
      close();
      throw unknown("a kind of domain");
    }
    boolean honest =
        rules.getMembership() == Membership.MEMBERSHIP_MQ
            && rules.hasFalseCounterexampleBound()
            && rules.getFalseCounterexampleBound() == 0;
    if (!(rules.getDomain().hasWords() || isMealy()) || !rules.getEquivalence() || !honest) {
      close();
      throw new IllegalStateException("TTT needs a lesson on a DFA or a Mealy machine, with honest MQ and EQ");
    }
  }

  /** Returns the error for a value from a later version of the protocol. */
  static IllegalStateException unknown(String what) {
    return new IllegalStateException("the teacher sent " + what + " that this program does not know: rebuild it");
  }

  boolean isMealy() {
    return rules.getDomain().hasMealy();
  }

  Alphabet<Integer> alphabet() {
    Domain domain = rules.getDomain();
    return Alphabets.integers(0, (isMealy() ? domain.getMealy() : domain.getWords()).getLettersCount() - 1);
  }

  Cost cost() {
    return cost;
  }

  /** Whether the teacher's yes was a proof, and not just a passed test. */
  boolean proved() {
    return proved;
  }

  /** Asks the words in as few calls as the limits allow, and returns the replies as one. */
  MembershipResponse ask(List<Word<Integer>> words) {
    var replies = MembershipResponse.newBuilder();
    for (int i = 0; i < words.size(); ) {
      var request = MembershipRequest.newBuilder().setLessonId(id);
      int letters = 0;
      do {
        letters += words.get(i).length();
        request.addPointsBuilder().getWordBuilder().addAllLetters(words.get(i++));
      } while (i < words.size()
          && request.getPointsCount() < rules.getLimits().getBatch()
          && letters + words.get(i).length() <= rules.getLimits().getWordLength());
      MembershipResponse reply = teacher.mQ(request.build());
      cost = reply.getCost();
      replies.mergeFrom(reply);
    }
    return replies.build();
  }

  /** Returns the reply if it has a counterexample, and nothing if the teacher says yes. */
  Optional<EQResponse> guess(Hypothesis.Builder hypothesis) {
    String requestId = Long.toString(cost.getEquivalence() + 1);
    EQResponse reply =
        teacher.eQ(EQRequest.newBuilder().setLessonId(id).setRequestId(requestId).setHypothesis(hypothesis).build());
    cost = reply.getCost();
    proved = reply.getOutcome() == Outcome.OUTCOME_YES;
    return switch (reply.getOutcome()) {
      case OUTCOME_YES, OUTCOME_PASSED -> Optional.empty();
      case OUTCOME_NO -> Optional.of(reply);
      case OUTCOME_UNDECIDED -> throw new IllegalStateException("the teacher could not decide an equivalence query");
      case OUTCOME_UNSPECIFIED, UNRECOGNIZED -> throw unknown("an outcome " + reply.getOutcomeValue());
    };
  }

  static Word<Integer> counterexample(EQResponse reply) {
    return Word.fromList(reply.getCounterexample().getWord().getLettersList());
  }

  /** Numbers the states breadth first, since the teacher starts in state 0. */
  <S> Automaton encode(SimpleDeterministicAutomaton<S, Integer> machine, Function<S, State.Builder> outputs) {
    List<S> states = new ArrayList<>(List.of(machine.getInitialState()));
    Map<S, Integer> numbers = new HashMap<>(Map.of(states.get(0), 0));
    var automaton = Automaton.newBuilder();
    for (int q = 0; q < states.size(); q++) {
      State.Builder state = outputs.apply(states.get(q));
      for (Integer letter : alphabet()) {
        S next = machine.getSuccessor(states.get(q), letter);
        if (numbers.putIfAbsent(next, states.size()) == null) {
          states.add(next);
        }
        state.addNext(numbers.get(next));
      }
      automaton.addStates(state);
    }
    return automaton.build();
  }

  /** Gives the lesson up, unless it has ended. */
  @Override
  public void close() {
    teacher.finishLesson(FinishLessonRequest.newBuilder().setLessonId(id).build());
  }
}
