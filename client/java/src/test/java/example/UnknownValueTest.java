package example;

import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import fallible.v1.Answer;
import fallible.v1.Domain;
import fallible.v1.EQRequest;
import fallible.v1.EQResponse;
import fallible.v1.FinishLessonRequest;
import fallible.v1.FinishLessonResponse;
import fallible.v1.Membership;
import fallible.v1.MembershipRequest;
import fallible.v1.MembershipResponse;
import fallible.v1.OpenLessonRequest;
import fallible.v1.OpenLessonResponse;
import fallible.v1.TeacherServiceGrpc;
import fallible.v1.Words;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import org.junit.Test;

/** A teacher of a later version may send what this program does not know. It must not guess. */
public class UnknownValueTest {
  private static final int LATER = 99;
  private static final Domain WORDS = Domain.newBuilder().setWords(Words.newBuilder().addLetters("a")).build();

  @Test
  public void domain() throws IOException {
    assertStops("a kind of domain", new Teacher(Domain.getDefaultInstance(), Answer.ANSWER_TRUE_VALUE));
  }

  @Test
  public void answer() throws IOException {
    assertStops("an answer 99", new Teacher(WORDS, LATER));
  }

  @Test
  public void outcome() throws IOException {
    assertStops("an outcome 99", new Teacher(WORDS, Answer.ANSWER_TRUE_VALUE));
  }

  private static void assertStops(String what, Teacher teacher) throws IOException {
    Server server = InProcessServerBuilder.forName(what).addService(teacher).build().start();
    ManagedChannel channel = InProcessChannelBuilder.forName(what).build();
    try {
      String message = assertThrows(IllegalStateException.class, () -> Main.learn(new Lesson(channel, ""))).getMessage();
      assertTrue(message, message.contains(what + " that this program does not know"));
    } finally {
      channel.shutdownNow();
      server.shutdownNow();
    }
  }

  /** Gives one answer at every point, and an unknown outcome to every guess. */
  private static final class Teacher extends TeacherServiceGrpc.TeacherServiceImplBase {
    private final Domain domain;
    private final int answer;

    Teacher(Domain domain, int answer) {
      this.domain = domain;
      this.answer = answer;
    }

    @Override
    public void openLesson(OpenLessonRequest request, StreamObserver<OpenLessonResponse> caller) {
      var reply = OpenLessonResponse.newBuilder();
      reply
          .getLessonBuilder()
          .getRulesBuilder()
          .setDomain(domain)
          .setMembership(Membership.MEMBERSHIP_MQ)
          .setEquivalence(true)
          .setFalseCounterexampleBound(0);
      send(caller, reply.build());
    }

    @Override
    public void mQ(MembershipRequest request, StreamObserver<MembershipResponse> caller) {
      var reply = MembershipResponse.newBuilder();
      request.getPointsList().forEach(point -> reply.addAnswersValue(answer));
      send(caller, reply.build());
    }

    @Override
    public void eQ(EQRequest request, StreamObserver<EQResponse> caller) {
      send(caller, EQResponse.newBuilder().setOutcomeValue(LATER).build());
    }

    @Override
    public void finishLesson(FinishLessonRequest request, StreamObserver<FinishLessonResponse> caller) {
      send(caller, FinishLessonResponse.getDefaultInstance());
    }

    private static <T> void send(StreamObserver<T> caller, T reply) {
      caller.onNext(reply);
      caller.onCompleted();
    }
  }
}
