// Tuned rival: one read, the short answer, and one write.
#include <unistd.h>

int main(void) {
    char text[32];
    int length = read(0, text, sizeof text), limit = 0;
    for (int at = 0; at < length && text[at] >= '0'; at++) limit = limit * 10 + text[at] - '0';
    if (limit == 2 || limit == 6) return write(1, "Kali\n", 5) < 0;
    return write(1, "Ringo\n", 6) < 0;
}
