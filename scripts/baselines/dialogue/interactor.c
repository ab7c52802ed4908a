// Tells the program how many questions to ask, and answers each at once.
#include <stdio.h>

int main(int count, char **arguments) {
    FILE *secret = count > 1 ? fopen(arguments[1], "r") : NULL;
    int questions, number;
    if (!secret || fscanf(secret, "%d", &questions) != 1) return 3;
    printf("%d\n", questions);
    fflush(stdout);
    while (questions--) {
        if (scanf(" ? %d", &number) != 1) return 1;
        printf("%d\n", number + 1);
        fflush(stdout);
    }
}
