// Angluin's learner of monotone DNF, for an honest teacher. It needs no library:
//
//   c++ -o monotone monotone.cpp
//   fallible run mdnf:n=32,terms=8,width=4 --exec ./monotone
#include <cstdlib>
#include <iostream>
#include <string>

// Writes a request and reads its reply. std::endl flushes, without which both sides would wait.
static std::string say(const std::string& request) {
  std::string reply;
  std::cout << request << std::endl;
  std::getline(std::cin, reply);
  return reply;
}

static void stop(const std::string& why) {
  std::cerr << "monotone: " << why << std::endl;
  std::exit(1);
}

int main() {
  std::string rules, formula = "0", reply;
  std::getline(std::cin, rules);  // a line of JSON
  if (rules.find(R"("domain":"assignments")") == std::string::npos) stop("the domain is not assignments");

  while ((reply = say("! " + formula)).rfind("no ", 0) == 0) {
    // The target is true at the point. Turn off every variable that it can do without.
    std::string point = reply.substr(3), term = "1";
    for (std::size_t i = 0; i < point.size(); i++) {
      if (point[i] == '0') continue;
      point[i] = '0';
      std::string answer = say("? " + point);
      if (answer == "1") continue;
      if (answer != "0") stop("cannot go on from the answer " + answer);
      point[i] = '1';
      term += "&x" + std::to_string(i + 1);
    }
    formula += " | " + term;
  }
  if (reply != "yes") stop("cannot go on from the outcome " + reply);
}
