package client_test

import (
	"fmt"
	"net"
	"sync/atomic"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"

	"github.com/fallible/fallible/client"
)

// serveDNS says that every name is 127.0.0.1, and counts the queries for TXT records.
func serveDNS(conn net.PacketConn, txtQueries *atomic.Int32) {
	for packet := make([]byte, 1500); ; {
		n, from, err := conn.ReadFrom(packet)
		var m dnsmessage.Message
		if err != nil || m.Unpack(packet[:n]) != nil {
			return
		}
		m.Response, m.Authoritative = true, true
		switch q := m.Questions[0]; q.Type {
		case dnsmessage.TypeTXT:
			txtQueries.Add(1)
		case dnsmessage.TypeA:
			m.Answers = []dnsmessage.Resource{{
				Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class},
				Body:   &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
			}}
		default:
		}
		if _, err := conn.WriteTo(must(m.Pack()), from); err != nil {
			return
		}
	}
}

// Some networks drop such queries, and the first call would wait ten seconds for them.
func TestDialAsksForNoTXTRecords(t *testing.T) {
	var txtQueries atomic.Int32
	dns := must(net.ListenPacket("udp", "127.0.0.1:0"))
	defer dns.Close()
	go serveDNS(dns, &txtQueries)

	listener, server := must(net.Listen("tcp", "127.0.0.1:0")), grpc.NewServer()
	grpc_health_v1.RegisterHealthServer(server, health.NewServer())
	go func() { _ = server.Serve(listener) }() // if it fails, so does the call
	defer server.Stop()

	conn := must(client.Dial(fmt.Sprintf("dns://%s/teacher.test.:%d", dns.LocalAddr(), listener.Addr().(*net.TCPAddr).Port)))
	defer conn.Close()
	_, err := grpc_health_v1.NewHealthClient(conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{})
	if err != nil || txtQueries.Load() > 0 {
		t.Errorf("%d queries for TXT records, and %v", txtQueries.Load(), err)
	}
}
