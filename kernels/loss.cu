// Softmax cross-entropy, from logits [B, O] to each text's loss [B, 1].
//
// Each run of `group` logits has its own softmax. Its targets t sum to 1, or are all 0 where the
// label is missing, and then it adds nothing to the loss or the gradient.
//
//   loss[b] = -Σ_c t[b, c] log softmax(x[b])[c]
//   dx[b, c] = (softmax(x[b])[c] Σ t - t[b, c]) / B,  the gradient of the mean loss
//
// The largest logit is taken out first, so that no exponential overflows.
#include "common.cuh"

struct Softmax {
    float largest, total;

    __device__ Softmax(const float* x, int group) : largest(x[0]), total(0) {
        for (int c = 1; c < group; c++) largest = fmaxf(largest, x[c]);
        for (int c = 0; c < group; c++) total += expf(x[c] - largest);
    }
};

extern "C" __global__ void loss_forward(Batch batch, int group, Matrix<float> x,
                                        Matrix<float> losses) {
    for (int text = grid_thread(); text < batch.texts(); text += grid_threads()) {
        const float* targets = batch.targets + text * x.columns;
        float loss = 0;
        for (int first = 0; first < x.columns; first += group) {
            Softmax softmax(&x(text, first), group);
            for (int c = first; c < first + group; c++) {
                loss += targets[c] * (logf(softmax.total) + (softmax.largest - x(text, c)));
            }
        }
        losses(text, 0) = loss;
    }
}

extern "C" __global__ void loss_backward(Batch batch, int group, Matrix<float> x,
                                         Matrix<float> dx) {
    for (int text = grid_thread(); text < batch.texts(); text += grid_threads()) {
        const float* targets = batch.targets + text * x.columns;
        for (int first = 0; first < x.columns; first += group) {
            Softmax softmax(&x(text, first), group);
            float known = 0;
            for (int c = first; c < first + group; c++) known += targets[c];
            for (int c = first; c < first + group; c++) {
                float probability = expf(x(text, c) - softmax.largest) / softmax.total;
                dx(text, c) = (known * probability - targets[c]) / batch.texts();
            }
        }
    }
}
