package example;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.annotations.SerializedName;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Connections to a teacher. */
final class Channels {
  /** No call is ever charged twice, so gRPC may repeat any. These tries last about half a minute. */
  private static final int TRIES = 32;

  private static final Map<String, ?> RETRY_POLICY =
      Map.of(
          "maxAttempts", (double) TRIES,
          "initialBackoff", "0.1s",
          "maxBackoff", "1s",
          "backoffMultiplier", 2.0,
          "retryableStatusCodes", List.of("UNAVAILABLE"));

  private record Ticket(String token, @SerializedName("server_name") String serverName, String certificate) {}

  private Channels() {}

  /** Opens a channel: in plain text, or as a contest demands if a ticket's file is named. */
  static ManagedChannel open(String address, String ticketFile) throws IOException {
    ManagedChannelBuilder<?> builder =
        ticketFile == null || ticketFile.isEmpty() || ticketFile.equals("none")
            ? Grpc.newChannelBuilder(address, InsecureChannelCredentials.create())
            : admitted(address, read(ticketFile));
    Map<String, ?> everyMethod = Map.of("name", List.of(Map.of()), "retryPolicy", RETRY_POLICY);
    return builder
        .defaultServiceConfig(Map.of("methodConfig", List.of(everyMethod)))
        .maxRetryAttempts(TRIES)
        .build();
  }

  private static ManagedChannelBuilder<?> admitted(String address, Ticket ticket) throws IOException {
    TlsChannelCredentials.Builder tls = TlsChannelCredentials.newBuilder();
    if (ticket.certificate() != null && !ticket.certificate().isEmpty()) {
      tls.trustManager(new ByteArrayInputStream(ticket.certificate().getBytes(StandardCharsets.UTF_8)));
    }
    Metadata headers = new Metadata();
    headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + ticket.token());
    return Grpc.newChannelBuilder(address, tls.build())
        .overrideAuthority(ticket.serverName())
        .intercept(MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  private static Ticket read(String file) throws IOException {
    try {
      Ticket ticket = new Gson().fromJson(Files.readString(Path.of(file)), Ticket.class);
      if (ticket == null || ticket.token() == null || ticket.serverName() == null) {
        throw new JsonParseException("it has no token or no server_name");
      }
      return ticket;
    } catch (NoSuchFileException e) {
      throw new IOException("there is no ticket " + file, e);
    } catch (JsonParseException e) {
      throw new IOException(file + " is not a ticket: " + e.getMessage(), e);
    }
  }
}
