# From the repository's root:
#   docker build -f deploy/Dockerfile --target cpu -t reviewlens:cpu .
#   docker build -f deploy/Dockerfile --target gpu -t reviewlens:gpu .
# MODEL takes what --model takes, separated by spaces. With BAKE=no, models are fetched at start-up instead.

FROM python:3.12-slim AS base
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONUNBUFFERED=1
COPY pyproject.toml README.md LICENSE /src/
COPY worker /src/worker
RUN pip install /src \
    && useradd --uid 10001 --user-group --create-home reviewlens \
    && install -d -o reviewlens -g reviewlens /models /state

ARG MODEL=""
ARG BAKE=yes
ENV REVIEWLENS_MODEL=$MODEL \
    REVIEWLENS_CACHE_DIR=/models \
    REVIEWLENS_STATE_DIR=/state \
    REVIEWLENS_HTTP_HOST=0.0.0.0
USER 10001:10001
WORKDIR /state
RUN if [ "$BAKE" = yes ]; then HF_HOME=/tmp/hub reviewlens prepare --device cpu && rm -rf /tmp/hub; fi
EXPOSE 6066
ENTRYPOINT ["reviewlens"]
CMD ["worker"]

FROM base AS gpu
# CUDA and cuDNN come as wheels. The node supplies only the driver.
USER 0:0
RUN pip install "/src[cuda]"
USER 10001:10001
ENV REVIEWLENS_DEVICE=cuda NVIDIA_DRIVER_CAPABILITIES=compute,utility

FROM base AS cpu
ENV REVIEWLENS_DEVICE=cpu
