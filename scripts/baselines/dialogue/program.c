// Asks its next question as soon as it has the last reply.
#include <stdio.h>

int main(void) {
    int questions, number = 0;
    if (scanf("%d", &questions) != 1) return 1;
    while (questions--) {
        printf("? %d\n", number);
        fflush(stdout);
        if (scanf("%d", &number) != 1) return 1;
    }
}
